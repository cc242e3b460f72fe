import { FormSelect, FormSelectOption } from '@patternfly/react-core';
import type { PackageManifest } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';

interface Props {
  manifest: PackageManifest;
  value: string;
  onChange: (channel: string) => void;
}

export function ChannelSelect({ manifest: { status }, value, onChange }: Props) {
  return (
    <FormSelect
      id="channel"
      aria-label={t('Channel')}
      value={value}
      onChange={(_event, name) => onChange(name)}
    >
      {!status.channels.some(({ name }) => name === value) && (
        <FormSelectOption value={value} label={value} />
      )}
      {status.channels.map(({ name }) => (
        <FormSelectOption
          key={name}
          value={name}
          label={name === status.defaultChannel ? t('{{name}} (default)', { name }) : name}
        />
      ))}
    </FormSelect>
  );
}
