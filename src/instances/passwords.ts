import { dequal } from 'dequal';
import type { Manifest } from '../kube/objects.ts';
import { isMap } from '../text/exactJson.ts';
import { isPassword, itemField, marksOn, namedField, type Field } from './field.ts';
import { valueAt, withValue, type Path } from './path.ts';

const LAST_APPLIED = ['metadata', 'annotations', 'kubectl.kubernetes.io/last-applied-configuration'];

export interface Masked {
  object: Manifest;
  /** What each placeholder stands for. */
  hidden: Map<string, unknown>;
}

function passwordsIn(field: Field, value: unknown, inPassword = false): Path[] {
  const isSecret = inPassword || (isPassword(field) && !isMap(value));
  if (Array.isArray(value))
    return value.flatMap((item: unknown, index) => passwordsIn(itemField(field, index), item, isSecret));
  if (isMap(value))
    return Object.entries(value).flatMap(([name, child]) =>
      passwordsIn(namedField(field, name), child, marksOn(field).includes('password')),
    );
  return isSecret && value && value !== true ? [field.path] : [];
}

/**
 * Each password becomes a numbered placeholder, which finds its way back wherever in the text it is moved to.
 * Versions of one object that are masked with the same `hidden` can be compared.
 */
export function masked(object: Manifest, roots: Field[], hidden = new Map<string, unknown>()): Masked {
  function hide(copy: unknown, path: Path) {
    const value = valueAt(object, path);
    const [placeholder = `(hidden ${hidden.size + 1})`] =
      [...hidden].find(([, held]) => dequal(held, value)) ?? [];
    hidden.set(placeholder, value);
    return withValue(copy, path, placeholder);
  }
  const copy = roots.flatMap((root) => passwordsIn(root, valueAt(object, root.path))).reduce(hide, object);
  const holdsCopy = hidden.size > 0 && valueAt(object, LAST_APPLIED);
  return { object: (holdsCopy ? hide(copy, LAST_APPLIED) : copy) as Manifest, hidden };
}

export function unmasked(object: Manifest, { hidden }: Pick<Masked, 'hidden'>): Manifest {
  function reveal(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(reveal);
    if (isMap(value))
      return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, reveal(child)]));
    return typeof value === 'string' ? (hidden.get(value) ?? value) : value;
  }
  return reveal(object) as Manifest;
}

/** The API server quotes the values that it refuses. */
export const withoutPasswords = (text: string, { hidden }: Pick<Masked, 'hidden'>): string =>
  [...hidden].reduce(
    (rest, [placeholder, value]) => rest.replaceAll(JSON.stringify(value), placeholder),
    text,
  );
