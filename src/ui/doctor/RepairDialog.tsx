import { proposeRepair } from '../../actions/repair/propose';
import type { Finding } from '../../doctor/finding';
import type { Repair } from '../../doctor/repair';
import { t } from '../../text/translate';
import { ActionDialog } from '../actions/ActionDialog';
import { useOnce } from '../actions/useOnce';
import { useHost } from '../host';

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
