import { proposeReinstall } from '../../actions/reinstall/propose';
import { t } from '../../text/translate';
import { ActionDialog } from './ActionDialog';
import type { DialogProps } from './UninstallDialog';
import { useOnce } from './useOnce';

export function ReinstallDialog({ namespace, name, onClose }: DialogProps) {
  const { data, error } = useOnce((client) => proposeReinstall(client, namespace, name));
  return (
    <ActionDialog
      title={t('Reinstall {{name}}?', { name })}
      verb={t('Reinstall')}
      proposal={data}
      error={error}
      onClose={onClose}
    >
      <p>
        {t(
          'The operator stops for a moment. Its version, channel, approval, settings, CRDs and instances stay, as do edits to what its CSV owns.',
        )}
      </p>
    </ActionDialog>
  );
}
