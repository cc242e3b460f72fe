import { proposeReinstall } from '../../actions/reinstall/propose.ts';
import { t } from '../../text/translate.ts';
import { ActionDialog } from './ActionDialog.tsx';
import type { DialogProps } from './UninstallDialog.tsx';
import { useOnce } from './useOnce.ts';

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
