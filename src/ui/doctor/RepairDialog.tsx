import { repairRequest } from '../../actions/repair/request.ts';
import type { Finding } from '../../doctor/finding.ts';
import type { Repair } from '../../doctor/repair.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from '../actions/ActionDialog.tsx';
import { useHost } from '../host.ts';

interface Props {
  found: Finding;
  repair: Repair;
  onClose: () => void;
}

export function RepairDialog({ found, repair, onClose }: Props) {
  const { activeNamespace } = useHost();
  return (
    <ActionDialog
      title={repair.title}
      verb={t('Repair')}
      request={repairRequest(found, repair, activeNamespace)}
      onClose={onClose}
    >
      <p className="oh-wrap">{found.message}</p>
    </ActionDialog>
  );
}
