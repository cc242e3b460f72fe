import { t } from '../../text/translate.ts';
import { ActionDialog } from './ActionDialog.tsx';
import type { DialogProps } from './UninstallDialog.tsx';

export function ReinstallDialog({ namespace, name, onClose }: DialogProps) {
  return (
    <ActionDialog
      title={t('Reinstall {{name}}?', { name })}
      verb={t('Reinstall')}
      request={{ action: 'reinstall', namespace, name }}
      onClose={onClose}
    >
      <p>
        {t(
          'The operator stops for a moment. Its version, channel, approval, settings, CRDs and instances stay, as do edits to its CSV and what it owns.',
        )}
      </p>
    </ActionDialog>
  );
}
