import type { Schema } from '../kube/objects.ts';
import { isMap } from '../text/exactJson.ts';

export interface SchemaChange {
  added: string[];
  removed: string[];
  /** With another type, or newly required. */
  tightened: string[];
}

const ALWAYS_KEPT = ['apiVersion', 'kind', 'metadata'];
const ANYTHING: Schema = { 'x-kubernetes-preserve-unknown-fields': true };

const child = (path: string, name: string) => (path ? `${path}.${name}` : name);

/** The schema of one field of an object, or undefined if the API server would prune it. */
function fieldSchema(schema: Schema, name: string, isRoot: boolean): Schema | undefined {
  if ((isRoot || schema['x-kubernetes-embedded-resource']) && ALWAYS_KEPT.includes(name)) return ANYTHING;
  const { properties = {}, additionalProperties: others } = schema;
  if (Object.hasOwn(properties, name)) return properties[name];
  if (typeof others === 'object') return others;
  return others === true || schema['x-kubernetes-preserve-unknown-fields'] ? ANYTHING : undefined;
}

/** Only the outermost of the fields that come or go are named. */
export function compareSchemas(
  old: Schema,
  next: Schema,
  path = '',
  change: SchemaChange = { added: [], removed: [], tightened: [] },
) {
  if (old.type && next.type && old.type !== next.type) change.tightened.push(path);
  change.tightened.push(
    ...(next.required ?? []).filter((name) => !old.required?.includes(name)).map((name) => child(path, name)),
  );
  change.added.push(
    ...Object.keys(next.properties ?? {})
      .filter((name) => !old.properties?.[name])
      .map((name) => child(path, name)),
  );
  for (const [name, was = {}] of Object.entries(old.properties ?? {})) {
    const now = fieldSchema(next, name, !path);
    if (!now) change.removed.push(child(path, name));
    else if (now !== ANYTHING) compareSchemas(was, now, child(path, name), change);
  }
  if (old.items && next.items) compareSchemas(old.items, next.items, `${path}[]`, change);
  if (typeof old.additionalProperties === 'object' && typeof next.additionalProperties === 'object') {
    compareSchemas(old.additionalProperties, next.additionalProperties, `${path}.*`, change);
  }
  return change;
}

/** The fields of this object that the API server would drop under the schema. */
export function prunedFields(value: unknown, schema: Schema, path = ''): string[] {
  if (schema === ANYTHING) return [];
  if (Array.isArray(value))
    return value.flatMap((item: unknown) => prunedFields(item, schema.items ?? ANYTHING, `${path}[]`));
  return Object.entries(isMap(value) ? value : {}).flatMap(([name, field]) => {
    const kept = fieldSchema(schema, name, !path);
    return kept ? prunedFields(field, kept, child(path, name)) : [child(path, name)];
  });
}
