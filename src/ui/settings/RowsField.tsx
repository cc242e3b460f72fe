import { Button, FormGroup, FormHelperText, HelperText, HelperTextItem } from '@patternfly/react-core';
import { MinusCircleIcon, PlusCircleIcon } from '@patternfly/react-icons';
import { useId } from 'react';
import { textOf, type Row, type RowProblem } from '../../olm/classic/subscriptionConfig.ts';
import { t } from '../../text/translate.ts';
import { LinesInput } from '../components/inputs/LinesInput.tsx';

interface Props {
  label: string;
  addLabel: string;
  /** Each field with its title. */
  columns: Record<string, string>;
  rows: Row[];
  problems: RowProblem[];
  onChange: (rows: Row[]) => void;
}

export function RowsField({ label, addLabel, columns, rows, problems, onChange }: Props) {
  const id = useId();
  return (
    <FormGroup label={label} fieldId={label.replace(/\W/g, '-')} role="group" isStack>
      {rows.map((row, index) => (
        <div key={index} className="oh-row oh-cells">
          {Object.entries(columns).map(([field, title]) => {
            const fromElsewhere = field === 'value' && row.valueFrom !== undefined;
            const problem = problems.find((found) => found.index === index && found.column === field);
            const problemId = `${id}-${index}-${field}`;
            return (
              <div key={field}>
                <LinesInput
                  aria-label={title}
                  aria-describedby={problem && problemId}
                  validated={problem ? 'error' : 'default'}
                  placeholder={fromElsewhere ? t('from a Secret, ConfigMap or field') : title}
                  isDisabled={fromElsewhere}
                  value={textOf(row, field)}
                  onChange={(text) => onChange(rows.with(index, { ...row, [field]: text }))}
                />
                {problem && (
                  <FormHelperText>
                    <HelperText id={problemId}>
                      <HelperTextItem variant="error">{problem.message}</HelperTextItem>
                    </HelperText>
                  </FormHelperText>
                )}
              </div>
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
