import { Button, FormGroup, TextInput } from '@patternfly/react-core';
import { useMutation } from '@tanstack/react-query';
import { backupText, describeBackup, type Backup } from '../../actions/restore/backup.ts';
import type { Cluster } from '../../engine/proposal.ts';
import { sentences, t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';
import { useHost } from '../host.ts';
import { download } from './download.ts';

interface BackupProps {
  name: string;
  take: (cluster: Cluster) => Backup | Promise<Backup>;
  onSaved?: (revisions: string[]) => void;
}

export function BackupButton({ name, take, onSaved }: BackupProps) {
  const host = useHost();
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: async () => take(host),
    onSuccess(backup) {
      download(`${name}-backup.yaml`, backupText(backup));
      if (backup.missing.length === 0) onSaved?.(backup.revisions);
    },
  });
  return (
    <div className="oh-checks">
      <div>
        <Button variant="secondary" isLoading={isPending} isDisabled={isPending} onClick={() => mutate()}>
          {t('Download a backup')}
        </Button>
      </div>
      {data && <Hint warning={data.missing.length > 0}>{sentences(...describeBackup(data))}</Hint>}
      {error && <Hint warning>{t('No backup was saved. {{reason}}', { reason: error.message })}</Hint>}
    </div>
  );
}

export function TypedName({
  name,
  value,
  onChange,
}: {
  name: string;
  value: string;
  onChange: (text: string) => void;
}) {
  return (
    <FormGroup label={t('Type {{packageName}} to confirm', { packageName: name })} fieldId="confirm-name">
      <TextInput
        id="confirm-name"
        autoComplete="off"
        value={value}
        onChange={(_event, text) => onChange(text)}
      />
    </FormGroup>
  );
}
