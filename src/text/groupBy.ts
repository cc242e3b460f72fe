/** Unlike in `Map.groupBy`, an item may have several keys, or none. */
export function groupBy<T>(
  items: Iterable<T>,
  keysOf: (item: T) => string | string[],
): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const keys = keysOf(item);
    for (const key of typeof keys === 'string' ? [keys] : keys) {
      if (!groups.get(key)?.push(item)) groups.set(key, [item]);
    }
  }
  return groups;
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];
