import { ExactInteger, isMap } from '../../text/exactJson.ts';

export const childOf = (value: unknown, key: string): unknown =>
  isMap(value) && Object.hasOwn(value, key) ? value[key] : undefined;

export const keysOf = (...maps: object[]) => [...new Set(maps.flatMap((map) => Object.keys(map)))];

/** Equal as JSON: the order of keys does not count, and undefined is absent. */
export function isSameJson(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (one instanceof ExactInteger && other instanceof ExactInteger) return one.digits === other.digits;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => isSameJson(item, other[index]));
  if (!isMap(one) || !isMap(other)) return false;
  return keysOf(one, other).every((key) => isSameJson(childOf(one, key), childOf(other, key)));
}
