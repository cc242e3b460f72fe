import { dequal } from 'dequal';
import { isMap } from '../text/exactJson.ts';
import { distinct } from '../text/groupBy.ts';

export type Path = (string | number)[];

/** The spelling in which the API server's `a.b[0].c` and our own paths can be compared. */
export const pathKey = (path: Path | string): string =>
  typeof path === 'string' ? path.replace(/\[([^[\]]*)\]/g, '.$1') : path.join('.');

export const childOf = (value: unknown, key: string | number): unknown =>
  typeof value === 'object' && value && Object.hasOwn(value, key)
    ? (value as Record<string, unknown>)[key]
    : undefined;

export const valueAt = (value: unknown, path: Path): unknown => path.reduce(childOf, value);

/**
 * A copy with one field set, sharing all the rest. `undefined` removes the field, and with it each object that
 * this leaves empty, since an empty object can mean something else than none.
 */
export function withValue(container: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(childOf(container, key), rest, value);
  if (typeof key === 'number') {
    const items: unknown[] = Array.isArray(container) ? container : [];
    return child === undefined && rest.length === 0
      ? items.toSpliced(key, 1)
      : items.toSpliced(key, 1, child === undefined ? {} : child);
  }
  const fields = isMap(container) ? container : {};
  if (child !== undefined) return { ...fields, [key]: child };
  const kept = Object.entries(fields).filter(([name]) => name !== key);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

export interface Difference {
  path: Path;
  value: unknown;
}

/** What to set in `before` to get `after`. A list counts as one value. */
export function differences(before: unknown, after: unknown, path: Path = []): Difference[] {
  if (!isMap(before) || !isMap(after)) return dequal(before, after) ? [] : [{ path, value: after }];
  return distinct([...Object.keys(before), ...Object.keys(after)]).flatMap((key) =>
    differences(childOf(before, key), childOf(after, key), [...path, key]),
  );
}

export const textOfValue = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
