import { Checkbox } from '@patternfly/react-core';
import { useState } from 'react';
import { takeBackup } from '../../actions/restore/backup.ts';
import type { UninstallChoices } from '../../actions/uninstall/concerns.ts';
import { subscriptionsQuery } from '../../olm/classic/operators.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { ActionDialog } from './ActionDialog.tsx';
import { BackupButton, TypedName } from './removalParts.tsx';

export interface DialogProps {
  namespace: string;
  name: string;
  onClose: (done: boolean) => void;
}

export function UninstallDialog({ namespace, name, onClose }: DialogProps) {
  const { snapshot } = useSnapshot([subscriptionsQuery(namespace)]);
  const packageName = snapshot.get(Subscriptions, name, namespace)?.spec.name ?? name;
  // Deleting data is chosen anew each time, also when resuming.
  const [choices, setChoices] = useState<UninstallChoices>({});
  const [typed, setTyped] = useState('');
  const [backedUp, setBackedUp] = useState<string[]>();
  const { deleteCrds = false, deleteInstances = false } = choices;
  return (
    <ActionDialog
      request={{ action: 'uninstall', namespace, name, backedUp, ...choices }}
      title={t('Uninstall {{packageName}} from {{namespace}}?', { packageName, namespace })}
      verb={t('Uninstall')}
      danger
      confirmed={!deleteCrds || typed === packageName}
      onClose={onClose}
    >
      <BackupButton
        name={packageName}
        take={(cluster) => takeBackup(cluster, namespace, name)}
        onSaved={setBackedUp}
      />
      <Checkbox
        id="delete-instances"
        label={t('Delete its instances')}
        description={t('Those that another install also watches are spared.')}
        isChecked={deleteInstances || deleteCrds}
        isDisabled={deleteCrds}
        onChange={(_event, checked) => setChoices({ deleteInstances: checked })}
      />
      <Checkbox
        id="delete-crds"
        label={t('Delete its CRDs')}
        description={t('Every object of their kinds goes too, in every namespace.')}
        isChecked={deleteCrds}
        onChange={(_event, checked) => setChoices({ deleteInstances, deleteCrds: checked })}
      />
      {deleteCrds && <TypedName name={packageName} value={typed} onChange={setTyped} />}
    </ActionDialog>
  );
}
