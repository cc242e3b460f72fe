import { FormSelect, FormSelectOption } from '@patternfly/react-core';
import type { Package } from '../../model/package.ts';
import { t } from '../../text/translate.ts';

interface Props {
  offer: Package;
  value: string;
  onChange: (channel: string) => void;
}

export function ChannelSelect({ offer, value, onChange }: Props) {
  return (
    <FormSelect
      id="channel"
      aria-label={t('Channel')}
      value={value}
      onChange={(_event, name) => onChange(name)}
    >
      {!offer.channels.some(({ name }) => name === value) && <FormSelectOption value={value} label={value} />}
      {offer.channels.map(({ name }) => (
        <FormSelectOption
          key={name}
          value={name}
          label={name === offer.defaultChannel ? t('{{name}} (default)', { name }) : name}
        />
      ))}
    </FormSelect>
  );
}
