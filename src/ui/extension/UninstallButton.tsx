import { Button } from '@patternfly/react-core';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { takeBackup } from '../../actions/restore/backup.ts';
import { nameOf } from '../../kube/objects.ts';
import type { ClusterExtension } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { BackupButton, TypedName } from '../actions/removalParts.tsx';
import { useDialog } from '../components/DialogLayer.tsx';
import { usePaths } from '../paths.ts';

export function UninstallButton({ extension }: { extension: ClusterExtension }) {
  const showDialog = useDialog();
  return (
    <Button
      variant="secondary"
      isDanger
      onClick={() => showDialog((close) => <RemovalDialog extension={extension} onClose={close} />)}
    >
      {t('Uninstall')}
    </Button>
  );
}

function RemovalDialog({ extension, onClose }: { extension: ClusterExtension; onClose: () => void }) {
  const paths = usePaths();
  const navigate = useNavigate();
  const [backedUp, setBackedUp] = useState<string[]>();
  const { namespace } = extension.spec;
  const [typed, setTyped] = useState('');
  const name = nameOf(extension);
  function close(done: boolean) {
    onClose();
    if (done) void navigate(paths.installed);
  }
  return (
    <ActionDialog
      title={t('Uninstall {{name}}, and delete its data?', { name })}
      verb={t('Uninstall')}
      danger
      request={{ action: 'uninstall', namespace, name, deleteCrds: true, backedUp }}
      confirmed={typed === name}
      onClose={close}
    >
      <p>{t('OLM v1 cannot uninstall without deleting its CRDs, and every instance goes with them.')}</p>
      <BackupButton
        name={name}
        take={(cluster) => takeBackup(cluster, namespace, name)}
        onSaved={setBackedUp}
      />
      <TypedName name={name} value={typed} onChange={setTyped} />
    </ActionDialog>
  );
}
