import { Checkbox } from '@patternfly/react-core';
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useId, useState } from 'react';
import { backupOf } from '../../actions/uninstall/backup.ts';
import {
  proposeUninstall,
  surveyForUninstall,
  type UninstallChoices,
} from '../../actions/uninstall/propose.ts';
import { t } from '../../text/translate.ts';
import { useHost } from '../host.ts';
import { ActionDialog } from './ActionDialog.tsx';
import { BackupButton, ObjectList, TypedName } from './removalParts.tsx';
import { useOnce } from './useOnce.ts';

export interface DialogProps {
  namespace: string;
  name: string;
  onClose: (done: boolean) => void;
}

export function UninstallDialog({ namespace, name, onClose }: DialogProps) {
  const { client } = useHost();
  const { data, error } = useOnce(() => surveyForUninstall(client, namespace, name));
  // Deleting data is chosen anew each time, also when resuming.
  const [choices, setChoices] = useState<UninstallChoices>({});
  const [typed, setTyped] = useState('');
  const proposed = useQuery({
    queryKey: ['uninstall', useId(), choices],
    queryFn: data ? () => proposeUninstall(client, data, choices) : skipToken,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  const proposal = proposed.data;
  const packageName = data?.survey.packageName ?? name;
  const { deleteCrds = false, deleteInstances = false } = choices;
  return (
    <ActionDialog
      {...{ proposal, onClose }}
      error={error ?? proposed.error}
      title={t('Uninstall {{packageName}} from {{namespace}}?', { packageName, namespace })}
      verb={t('Uninstall')}
      danger
      confirmed={!proposed.isPlaceholderData && (!deleteCrds || typed === packageName)}
    >
      <BackupButton name={packageName} objects={() => (data ? backupOf(data.survey) : [])} />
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
      <div className="oh-columns">
        <ObjectList title={t('Goes')} objects={proposal?.goes ?? []} />
        <ObjectList title={t('Stays')} objects={proposal?.stays ?? []} />
      </div>
    </ActionDialog>
  );
}
