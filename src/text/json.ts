/** For text that should hold JSON and may not. */
export function jsonOrUndefined(text: string | undefined): unknown {
  // Most annotations are absent, and throwing is slow.
  if (!text) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function fieldOf(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (current, key) =>
      typeof current === 'object' && current ? (current as Record<string, unknown>)[key] : undefined,
    value,
  );
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = fieldOf(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

/** Go reads a null field as an absent one, and real bundles hold many. Changes the value in place. */
export function dropNulls<T>(value: T): T {
  if (typeof value !== 'object' || !value) return value;
  for (const [key, child] of Object.entries(value)) {
    if (child === null && !Array.isArray(value)) Reflect.deleteProperty(value, key);
    else dropNulls(child);
  }
  return value;
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listAt = (value: unknown, ...path: string[]): unknown[] => {
  const found = fieldOf(value, ...path);
  return Array.isArray(found) ? found : [];
};
