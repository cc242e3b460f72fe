import { proposeRepair } from '../../actions/repair/propose.ts';
import type { Finding } from '../../doctor/finding.ts';
import type { Repair } from '../../doctor/repair.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useOnce } from '../actions/useOnce.ts';
import { useHost } from '../host.ts';

interface Props {
  found: Finding;
  repair: Repair;
  onClose: () => void;
}

export function RepairDialog({ found, repair, onClose }: Props) {
  const { activeNamespace } = useHost();
  const { data, error } = useOnce((client) => proposeRepair(client, found, repair, activeNamespace));
  return (
    <ActionDialog
      title={repair.title}
      verb={t('Repair')}
      proposal={data}
      cleanUp={data?.cleanUp}
      error={error}
      onClose={onClose}
    >
      <p className="oh-wrap">{found.message}</p>
    </ActionDialog>
  );
}
