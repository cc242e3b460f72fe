import { Button, FormGroup, TextInput } from '@patternfly/react-core';
import { MinusCircleIcon, PlusCircleIcon } from '@patternfly/react-icons';
import { t } from '../../text/translate.ts';
import { textOf, type Row } from './config.ts';

interface Props {
  label: string;
  addLabel: string;
  /** Each field with its title. */
  columns: Record<string, string>;
  rows: Row[];
  onChange: (rows: Row[]) => void;
}

export function RowsField({ label, addLabel, columns, rows, onChange }: Props) {
  return (
    <FormGroup label={label} fieldId={label.replace(/\W/g, '-')} role="group" isStack>
      {rows.map((row, index) => (
        <div key={index} className="oh-row">
          {Object.entries(columns).map(([field, title]) => {
            const fromElsewhere = field === 'value' && row.valueFrom !== undefined;
            return (
              <TextInput
                key={field}
                aria-label={title}
                placeholder={fromElsewhere ? t('from a Secret, ConfigMap or field') : title}
                isDisabled={fromElsewhere}
                value={textOf(row, field)}
                onChange={(_event, text) => onChange(rows.with(index, { ...row, [field]: text }))}
              />
            );
          })}
          <Button
            variant="plain"
            icon={<MinusCircleIcon />}
            aria-label={t('Remove this row')}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <div>
        <Button variant="link" isInline icon={<PlusCircleIcon />} onClick={() => onChange([...rows, {}])}>
          {addLabel}
        </Button>
      </div>
    </FormGroup>
  );
}
