import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';

// OLM's ranges are Go's blang/semver: prereleases are plainly ordered, and there is no ~ or ^.
export type VersionRange = (version: string) => boolean;

const ORDERS: Record<string, number[]> = {
  '': [0],
  '=': [0],
  '==': [0],
  '!': [-1, 1],
  '!=': [-1, 1],
  '>': [1],
  '>=': [0, 1],
  '<': [-1],
  '<=': [-1, 0],
};

export const isVersion = (text: string): boolean => /^\d/.test(text) && valid(text) !== null;

/** Throws on a range that OLM would refuse. */
export function parseVersionRange(range: string): VersionRange {
  const alternatives = range.split(' || ').map((alternative) =>
    alternative
      .replace(/([<>=]) +/g, '$1')
      .trim()
      .split(/ +/)
      .map((term) => parseTerm(term, range)),
  );
  return (version) =>
    isVersion(version) && alternatives.some((terms) => terms.every((term) => term(version)));
}

function parseTerm(term: string, range: string): VersionRange {
  const [, operator = '?', bound = ''] = /^([<>=!]*)(\d.*)$/.exec(term) ?? [];
  // There, `!=1.x` becomes "below 1 and above 1", which nothing is.
  const orders = operator.startsWith('!') && bound.endsWith('.x') ? [] : ORDERS[operator];
  const orderOf =
    wildcardOrder(bound) ?? (isVersion(bound) ? (version: string) => compare(version, bound) : undefined);
  if (!orders || !orderOf) throw new Error(`"${range}" is not a version range`);
  return (version) => orders.includes(orderOf(version));
}

/** Whether a version is below, within or above a bound such as `1.2.x`. */
function wildcardOrder(bound: string): ((version: string) => number) | undefined {
  const [, major, minor] = /^(\d+)(?:\.(\d+|x))?\.x$/.exec(bound) ?? [];
  if (major === undefined) return undefined;
  // And `1.x.x` is read as `1.0.x`.
  const fixed = Number(minor) || 0;
  const first = `${major}.${fixed}.0`;
  const next = minor ? `${major}.${fixed + 1}.0` : `${Number(major) + 1}.0.0`;
  if (!isVersion(first) || !isVersion(next)) return undefined;
  return (version) => (compare(version, first) < 0 ? -1 : Number(compare(version, next) >= 0));
}
