import { Checkbox, FormGroup, FormSelect, FormSelectOption, Switch } from '@patternfly/react-core';
import { dequal } from 'dequal';
import { useContext, useId, useState } from 'react';
import {
  choicesOf,
  labelOf,
  marksOn,
  typedValue,
  type Field,
  type Widget,
} from '../../../instances/field.ts';
import { argumentsOf } from '../../../instances/hints.ts';
import { pathKey, textOfValue } from '../../../instances/path.ts';
import { distinct } from '../../../text/groupBy.ts';
import { t } from '../../../text/translate.ts';
import { LinesInput } from '../../components/inputs/LinesInput.tsx';
import { FieldHelp, isRemovable, RemoveButton } from './FieldHelp.tsx';
import { NameSuggestions } from './NameSuggestions.tsx';
import { FormContext, useFieldError } from './formContext.ts';

interface Props {
  field: Field;
  widget: Widget;
  value: unknown;
}

interface InputProps extends Props {
  shared: { id: string; name: string; 'aria-describedby': string; validated: 'error' | 'default' };
  onChange: (value: unknown) => void;
}

/** A field that holds one value. */
export function ValueField(props: Props) {
  const { field, widget, value } = props;
  const id = useId();
  const { setValue } = useContext(FormContext);
  const own = useFieldError(field);
  const onChange = (next: unknown) =>
    setValue(field.path, next === '' && !isRemovable(field) ? undefined : next);
  const shared = {
    id,
    name: pathKey(field.path),
    'aria-describedby': `${id}-help`,
    validated: own ? 'error' : 'default',
  } as const;
  const help = <FieldHelp field={field} id={`${id}-help`} />;
  const remove = isRemovable(field) && <RemoveButton field={field} />;
  if (widget === 'switch') {
    const Toggle = marksOn(field).includes('booleanSwitch') ? Switch : Checkbox;
    return (
      <div>
        <div className="oh-buttons">
          <Toggle
            id={id}
            name={shared.name}
            label={labelOf(field)}
            isChecked={(value ?? field.schema.default) === true}
            onChange={(_event, checked) => onChange(checked)}
          />
          {remove}
        </div>
        {help}
      </div>
    );
  }
  const Input = widget === 'choice' ? Choice : Typed;
  return (
    <FormGroup label={labelOf(field)} fieldId={id} isRequired={field.required}>
      <div className="oh-row">
        <Input {...props} shared={shared} onChange={onChange} />
        {remove}
      </div>
      {help}
    </FormGroup>
  );
}

function Choice({ field, value, shared, onChange }: InputProps) {
  const choices = distinct([...choicesOf(field), value ?? '', '']);
  const unset =
    field.schema.default === undefined
      ? ''
      : t('Default: {{value}}', { value: textOfValue(field.schema.default) });
  return (
    <FormSelect
      {...shared}
      value={textOfValue(value)}
      onChange={(_event, text) => onChange(choices.find((choice) => textOfValue(choice) === text))}
    >
      {choices
        .map(textOfValue)
        .sort((a, b) => Number(b === '') - Number(a === ''))
        .map((text, index) => (
          <FormSelectOption key={index} value={text} label={text || unset} />
        ))}
    </FormSelect>
  );
}

function Typed({ field, widget, value, shared, onChange }: InputProps) {
  // "1.0" is on its way to "1.05", though its value is 1.
  const [typed, setTyped] = useState<string>();
  const [focused, setFocused] = useState(false);
  const text =
    typed !== undefined && dequal(typedValue(field, widget, typed), value) ? typed : textOfValue(value);
  const [reference] = argumentsOf(marksOn(field), 'io.kubernetes');
  return (
    <>
      <LinesInput
        {...shared}
        value={text}
        placeholder={widget === 'password' ? undefined : textOfValue(field.schema.default)}
        isSecret={widget === 'password'}
        singleLine={{
          inputMode: widget === 'number' ? 'decimal' : undefined,
          list: reference && `${shared.id}-names`,
          onFocus: () => setFocused(true),
        }}
        onChange={(next) => {
          setTyped(next);
          onChange(typedValue(field, widget, next));
        }}
      />
      {reference && focused && <NameSuggestions id={`${shared.id}-names`} reference={reference} />}
    </>
  );
}
