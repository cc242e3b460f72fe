import { Button } from '@patternfly/react-core';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { proposeExtensionRemoval } from '../../actions/extension/remove.ts';
import { nameOf } from '../../kube/objects.ts';
import type { ClusterExtension } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { BackupButton, ObjectList, TypedName } from '../actions/removalParts.tsx';
import { useOnce } from '../actions/useOnce.ts';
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
  const { data, error } = useOnce((client) => proposeExtensionRemoval(client, extension));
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
      proposal={data}
      error={error}
      confirmed={typed === name}
      onClose={close}
    >
      <p>
        {t('OLM v1 cannot uninstall without deleting its CRDs. That takes {{count}} instance with them.', {
          count: data?.instances,
          defaultValue_other:
            'OLM v1 cannot uninstall without deleting its CRDs. That takes {{count}} instances with them.',
        })}
      </p>
      <BackupButton name={name} objects={() => data?.backup ?? []} />
      <ObjectList title={t('Goes')} objects={data?.goes ?? []} />
      <TypedName name={name} value={typed} onChange={setTyped} />
    </ActionDialog>
  );
}
