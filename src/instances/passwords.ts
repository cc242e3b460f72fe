import type { Manifest } from '../kube/objects.ts';
import { isRecord } from '../text/json.ts';
import { isPassword, itemField, marksOn, namedField, type Field } from './field.ts';
import { valueAt, withValue, type Path } from './path.ts';

const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];

export interface Masked {
  object: Manifest;
  /** What each placeholder stands for. */
  hidden: Map<string, unknown>;
}

function passwordsIn(field: Field, value: unknown, inPassword = false): Path[] {
  const isSecret = inPassword || (isPassword(field) && !isRecord(value));
  if (Array.isArray(value))
    return value.flatMap((item: unknown, index) => passwordsIn(itemField(field, index), item, isSecret));
  if (isRecord(value))
    return Object.entries(value).flatMap(([name, child]) =>
      passwordsIn(namedField(field, name), child, marksOn(field).includes('password')),
    );
  return isSecret && value && value !== true ? [field.path] : [];
}

/** Each password becomes a numbered placeholder, which finds its way back wherever in the text it is moved to. */
export function masked(object: Manifest, roots: Field[]): Masked {
  const paths = roots.flatMap((root) => passwordsIn(root, valueAt(object, root.path)));
  const withCopy = paths.length > 0 && valueAt(object, LAST_APPLIED) ? [...paths, LAST_APPLIED] : paths;
  const placeholders = withCopy.map((path, index) => ({ path, placeholder: `(hidden ${index + 1})` }));
  return {
    object: placeholders.reduce<unknown>(
      (copy, { path, placeholder }) => withValue(copy, path, placeholder),
      object,
    ) as Manifest,
    hidden: new Map(placeholders.map(({ path, placeholder }) => [placeholder, valueAt(object, path)])),
  };
}

export const unmasked = (object: Manifest, { hidden }: Pick<Masked, 'hidden'>): Manifest =>
  JSON.parse(JSON.stringify(object), (_key, value: unknown) =>
    typeof value === 'string' && hidden.has(value) ? hidden.get(value) : value,
  ) as Manifest;

/** The API server quotes the values that it refuses. */
export const withoutPasswords = (text: string, { hidden }: Pick<Masked, 'hidden'>): string =>
  [...hidden].reduce(
    (rest, [placeholder, value]) => rest.replaceAll(JSON.stringify(value), placeholder),
    text,
  );
