import { Button, TextInput } from '@patternfly/react-core';
import { AngleDownIcon, AngleRightIcon, PlusCircleIcon } from '@patternfly/react-icons';
import { memo, useContext, useMemo, useState, type ReactNode } from 'react';
import {
  appliesTo,
  blankValue,
  fieldsIn,
  itemField,
  labelOf,
  marksOn,
  namedField,
  takesAnyField,
  widgetOf,
  type Field,
} from '../../../instances/field.ts';
import { argumentsOf } from '../../../instances/hints.ts';
import { childOf, pathKey } from '../../../instances/path.ts';
import type { FieldError } from '../../../instances/save.ts';
import { groupBy } from '../../../text/groupBy.ts';
import { isRecord, listAt } from '../../../text/json.ts';
import { t } from '../../../text/translate.ts';
import { useStable } from '../../cluster/useSnapshot.ts';
import { FieldHelp, isRemovable, RemoveButton } from './FieldHelp.tsx';
import { ValueField } from './ValueField.tsx';
import { DecidingContext, FormContext } from './formContext.ts';

interface Props {
  field: Field;
  value: unknown;
}

// What holds a value starts open, but only so deep.
const OPEN_DEPTH = 8;
// Long lists of objects start closed.
const OPEN_ITEMS = 5;

/** Edits are immutable, so a key re-renders only the fields on the way to the one that changed. */
export const AnyField = memo(function AnyField({ field, value }: Props) {
  const widget = widgetOf(field, value);
  if (widget !== 'object' && widget !== 'list')
    return <ValueField field={field} widget={widget} value={value} />;
  const key = field.path.at(-1);
  const isSet = value !== undefined && value !== null;
  const startsOpen =
    (isSet || field.required) &&
    field.path.length <= OPEN_DEPTH &&
    (typeof key !== 'number' || key < OPEN_ITEMS);
  return (
    <Section
      title={labelOf(field) + (field.required ? ' *' : '')}
      fields={[field]}
      startsOpen={startsOpen}
      action={(isSet || isRemovable(field)) && <RemoveButton field={field} />}
    >
      {() => (
        <>
          <FieldHelp field={field} />
          {widget === 'list' ? <Items field={field} value={value} /> : <Fields field={field} value={value} />}
        </>
      )}
    </Section>
  );
});

interface SectionProps {
  title: string;
  /** It opens when one of these has an error. */
  fields: Field[];
  startsOpen: boolean;
  action?: ReactNode;
  children: () => ReactNode;
}

function Section({ title, fields, startsOpen, action, children }: SectionProps) {
  const { errors } = useContext(FormContext);
  const [chosen, choose] = useState<{ open: boolean; errors?: FieldError[] }>({ open: startsOpen });
  const holdsError = errors.some((error) =>
    fields.some(({ path }) => `${error.field}.`.startsWith(`${pathKey(path)}.`)),
  );
  if (holdsError && chosen.errors !== errors) choose({ open: true, errors });
  const { open } = chosen;
  return (
    <div role="group" aria-label={title}>
      <div className="oh-buttons">
        <Button
          variant="link"
          isInline
          icon={open ? <AngleDownIcon /> : <AngleRightIcon />}
          aria-expanded={open}
          onClick={() => choose({ open: !open, errors })}
        >
          {title}
        </Button>
        {action}
      </div>
      {open && <div className="oh-section">{children()}</div>}
    </div>
  );
}

function Items({ field, value }: Props) {
  const { setValue } = useContext(FormContext);
  const items = listAt(value);
  const fields = useMemo(
    () => Array.from({ length: items.length }, (_, index) => itemField(field, index)),
    [field, items.length],
  );
  const next = itemField(field, items.length);
  return (
    <>
      {fields.map((item, index) => (
        <AnyField key={index} field={item} value={items[index]} />
      ))}
      <div>
        <Button
          variant="link"
          isInline
          icon={<PlusCircleIcon />}
          onClick={() => setValue(next.path, blankValue(next))}
        >
          {t('Add to {{name}}', { name: labelOf(field) })}
        </Button>
      </div>
    </>
  );
}

/** The fields of an object, with those that the bundle groups or calls advanced in sections of their own. */
export function Fields({ field, value }: Props) {
  const declared = useMemo(() => fieldsIn(field), [field]);
  const others = useStable(
    Object.keys(isRecord(value) ? value : {}).filter(
      (name) => !declared.some(({ path }) => path.at(-1) === name),
    ),
  );
  const groups = useMemo(() => {
    const shown = [...declared, ...others.map((name) => namedField(field, name))].filter(
      (child) => !marksOn(child).includes('hidden'),
    );
    return [...groupBy(shown, groupTitle)].sort(([a], [b]) => Number(a !== '') - Number(b !== ''));
  }, [field, declared, others]);
  const valueOf = ({ path }: Field) => childOf(value, path.at(-1) ?? '');
  const render = (children: Field[]) =>
    children.map((child) => {
      const Shown = argumentsOf(marksOn(child), 'fieldDependency').length > 0 ? Dependent : AnyField;
      return <Shown key={child.path.at(-1)} field={child} value={valueOf(child)} />;
    });
  return (
    <>
      {groups.map(([title, children]) =>
        title ? (
          <Group
            key={title}
            title={title}
            fields={children}
            isSet={children.some((child) => valueOf(child) !== undefined)}
          >
            {() => render(children)}
          </Group>
        ) : (
          render(children)
        ),
      )}
      {takesAnyField(field) && <NewField parent={field} value={value} />}
    </>
  );
}

function groupTitle(field: Field): string {
  const marks = marksOn(field);
  const [group] = [...argumentsOf(marks, 'fieldGroup'), ...argumentsOf(marks, 'arrayFieldGroup')];
  return group ?? (marks.includes('advanced') ? t('Advanced') : '');
}

function Group({ isSet, ...props }: Omit<SectionProps, 'startsOpen'> & { isSet: boolean }) {
  const deciding = useContext(DecidingContext);
  return (
    (isSet || props.fields.some((field) => appliesTo(field, deciding))) && (
      <Section {...props} startsOpen={isSet} />
    )
  );
}

/** One that holds a value stays in view, as it would be saved. */
const Dependent = memo(function Dependent(props: Props) {
  const deciding = useContext(DecidingContext);
  return (props.value !== undefined || appliesTo(props.field, deciding)) && <AnyField {...props} />;
});

function NewField({ parent, value }: { parent: Field; value: unknown }) {
  const { setValue } = useContext(FormContext);
  const [name, setName] = useState('');
  function add() {
    const field = namedField(parent, name);
    setValue(field.path, blankValue(field));
    setName('');
  }
  return (
    <div className="oh-row">
      <TextInput
        aria-label={t('New key in {{name}}', { name: labelOf(parent) })}
        placeholder={t('New key')}
        value={name}
        onChange={(_event, text) => setName(text.trim())}
      />
      <Button variant="secondary" isDisabled={!name || childOf(value, name) !== undefined} onClick={add}>
        {t('Add')}
      </Button>
    </div>
  );
}
