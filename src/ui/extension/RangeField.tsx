import { FormGroup, TextInput } from '@patternfly/react-core';
import { t } from '../../text/translate.ts';
import { Hint } from '../components/Hint.tsx';

export function RangeField({ value, onChange }: { value: string; onChange: (text: string) => void }) {
  return (
    <FormGroup label={t('Version or range')} fieldId="range">
      <TextInput
        id="range"
        value={value}
        placeholder="1.2.3, 1.2.x, >=1.2 <2"
        onChange={(_event, text) => onChange(text)}
      />
      <Hint>
        {t(
          'It upgrades by itself within the range. One exact version holds it there; none lets it follow the channel.',
        )}
      </Hint>
    </FormGroup>
  );
}
