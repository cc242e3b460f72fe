import type { Labels, Schema } from '../kube/objects.ts';
import type { Descriptor } from '../model/bundle.ts';
import { ExactInteger, integerOf } from '../text/exactJson.ts';
import { distinct, groupBy } from '../text/groupBy.ts';
import { jsonOrUndefined } from '../text/json.ts';
import { t } from '../text/translate.ts';
import { argumentsOf, descriptorPath, hintsFrom, ITEMS, type Hints } from './hints.ts';
import { completed, DESCRIBED_SCHEMAS } from './knownSchemas.ts';
import { childOf, valueAt, type Path } from './path.ts';

/** One field of a form. Those below it are worked out only when it is opened, so a huge schema costs nothing. */
export interface Field {
  path: Path;
  schema: Schema;
  hints?: Hints;
  required: boolean;
  /** Neither the schema nor a descriptor names it, so it may be removed, and others added beside it. */
  isFree?: boolean;
}

export type Widget = 'object' | 'list' | 'switch' | 'choice' | 'number' | 'password' | 'text';

export const specField = (schema: Schema | undefined, descriptors: Descriptor[] | undefined): Field => ({
  path: ['spec'],
  schema: schema?.properties?.spec ?? {},
  hints: hintsFrom(descriptors),
  required: true,
});

export const marksOn = ({ hints }: Field): string[] => hints?.marks ?? [];

function fieldBelow(
  { path }: Field,
  key: string | number,
  own: Schema = {},
  hints: Hints | undefined,
): Field {
  const known = hints?.marks.map((mark) => DESCRIBED_SCHEMAS.get(mark)).find(Boolean);
  return { path: [...path, key], schema: completed(own, known), hints, required: false };
}

export const itemField = (list: Field, index: number): Field =>
  fieldBelow(list, index, list.schema.items, list.hints?.children.get(ITEMS));

export function namedField(parent: Field, name: string): Field {
  const { properties = {}, additionalProperties: others, required = [] } = parent.schema;
  const own = childOf(properties, name) as Schema | undefined;
  const hints = parent.hints?.children.get(name);
  return {
    ...fieldBelow(parent, name, own ?? (typeof others === 'object' ? others : undefined), hints),
    required: required.includes(name),
    isFree: !own && !hints,
  };
}

export const takesAnyField = ({ schema }: Field): boolean =>
  !schema.properties ||
  Boolean(schema.additionalProperties ?? schema['x-kubernetes-preserve-unknown-fields']);

/** Described fields in the bundle's order, then required ones, then the rest. */
export function fieldsIn(parent: Field): Field[] {
  const { properties = {}, required = [] } = parent.schema;
  // A descriptor for a field that the API server would drop is out of date.
  const described = [...(parent.hints?.children.keys() ?? [])].filter(
    (name) => name !== ITEMS && (takesAnyField(parent) || Object.hasOwn(properties, name)),
  );
  return distinct([...described, ...required, ...Object.keys(properties)]).map((name) =>
    namedField(parent, name),
  );
}

export function isPassword(field: Field): boolean {
  return (
    marksOn(field).includes('password') ||
    field.schema.format === 'password' ||
    /(password|passphrase)$/i.test(String(field.path.at(-1)))
  );
}

export function choicesOf(field: Field): unknown[] {
  const listed = argumentsOf(marksOn(field), 'select');
  return (
    field.schema.enum ??
    distinct(listed).map((choice) =>
      field.schema.type === 'string' || !field.schema.type ? choice : (jsonOrUndefined(choice) ?? choice),
    )
  );
}

/** What a field holds decides before its schema does, so that the form never has to convert a value. */
export function widgetOf(field: Field, value: unknown): Widget {
  const { schema, hints } = field;
  const implied = hints?.children.has(ITEMS)
    ? 'array'
    : schema.properties || hints?.children.size || schema['x-kubernetes-preserve-unknown-fields']
      ? 'object'
      : undefined;
  const held = Array.isArray(value)
    ? 'array'
    : value === undefined || value === null
      ? undefined
      : value instanceof ExactInteger
        ? 'number'
        : typeof value;
  const declared = schema.type ?? (schema['x-kubernetes-int-or-string'] ? 'string' : implied);
  const type = held ?? declared;
  if (type === 'object') return 'object';
  if (type === 'array') return 'list';
  if (type === 'boolean') return 'switch';
  if (isPassword(field)) return 'password';
  if (choicesOf(field).length > 0) return 'choice';
  return ['integer', 'number'].includes(declared ?? type ?? '') ? 'number' : 'text';
}

/** What the user typed, as the type that the field takes. What is no number stays text, for the API server to refuse. */
export function typedValue(field: Field, widget: Widget, text: string): unknown {
  const takesNumbers = widget === 'number' || field.schema['x-kubernetes-int-or-string'];
  const isNumber = widget === 'number' ? /^-?\d+(\.\d+)?$/.test(text) : /^(0|-?[1-9]\d*)$/.test(text);
  if (!takesNumbers || !isNumber) return text;
  return text.includes('.') ? Number(text) : (integerOf(BigInt(text)) ?? text);
}

export function blankValue(field: Field): unknown {
  const blanks: Partial<Record<Widget, unknown>> = { object: {}, list: [], switch: false, number: 0 };
  return blanks[widgetOf(field, undefined)] ?? choicesOf(field)[0] ?? '';
}

export function labelOf({ hints, path }: Field): string {
  const key = path.at(-1) ?? '';
  if (typeof key === 'number') return t('Item {{number}}', { number: key + 1 });
  return hints?.label?.trim() || key;
}

const conditionsIn = (marks: string[]) =>
  argumentsOf(marks, 'fieldDependency').map((condition) => {
    const [path = '', wanted] = condition.split(/:(.*)/s);
    return { path: path.replace(/^spec\./, ''), wanted };
  });

/** The paths of the fields on which others depend. */
export const decidingPaths = (hints: Hints | undefined): string[] =>
  hints
    ? distinct([
        ...conditionsIn(hints.marks).map(({ path }) => path),
        ...[...hints.children.values()].flatMap(decidingPaths),
      ])
    : [];

/** What those fields hold, as a descriptor would write it. */
export const decidingValues = (paths: string[], spec: unknown): Labels =>
  Object.fromEntries(
    paths.map((path) => {
      const value = valueAt(spec, descriptorPath({ path }));
      return [path, typeof value === 'string' ? value : JSON.stringify(value ?? false)];
    }),
  );

/** Whether the fields that it depends on have the values that make it matter. */
export const appliesTo = (field: Field, values: Labels): boolean =>
  [...groupBy(conditionsIn(marksOn(field)), ({ path }) => path)].every(([path, conditions]) =>
    conditions.some(({ wanted }) => wanted === values[path]),
  );
