import compare from 'semver/functions/compare.js';
import valid from 'semver/functions/valid.js';

// OLM's ranges are Go's blang/semver: prereleases are plainly ordered, and there is no ~ or ^.
export type VersionRange = (version: string) => boolean;

const ORDERS = new Map(
  Object.entries({
    '': [0],
    '=': [0],
    '==': [0],
    '!': [-1, 1],
    '!=': [-1, 1],
    '>': [1],
    '>=': [0, 1],
    '<': [-1],
    '<=': [-1, 0],
  }),
);

export const isVersion = (text: string): boolean => /^\d\S*$/.test(text) && valid(text) !== null;

/** Throws on a range that OLM would refuse. */
export function parseVersionRange(range: string): VersionRange {
  const refuse = (): never => {
    throw new Error(`"${range}" is not a version range`);
  };
  const alternatives = wordsOf(range)
    .join(' ')
    .split(' || ')
    .map((alternative) =>
      alternative
        .split(' ')
        .flatMap(withoutWildcard)
        .map((term) => parseTerm(term) ?? refuse()),
    );
  return (version) =>
    isVersion(version) && alternatives.some((terms) => terms.every((term) => term(version)));
}

/** blang drops a word of one character, so `1.0.0 - 2.0.0` parses, and holds nothing. */
const wordsOf = (range: string) =>
  (range.match(/(?:[<>=] *|[^ ])+/g) ?? [])
    .filter((word) => !/^\p{ASCII}$/u.test(word))
    .map((word) => word.replaceAll(' ', ''));

function splitTerm(term: string): { operator: string; bound: string } {
  const [, operator = '', bound = ''] = /^(\D*)(.*)$/s.exec(term) ?? [];
  return { operator: operator.trim(), bound };
}

function parseTerm(term: string): VersionRange | undefined {
  const { operator, bound } = splitTerm(term);
  const orders = ORDERS.get(operator);
  return orders && isVersion(bound) ? (version) => orders.includes(compare(version, bound)) : undefined;
}

/** blang rewrites any term with an x in it, even `<=1.0.0-linux`, which then has no bound and is refused. */
function withoutWildcard(term: string): string[] {
  if (!term.includes('x')) return [term];
  const { operator, bound } = splitTerm(term);
  // `1.x.x` is read as `1.0.x`.
  const parts = bound.replace('.x.x', '.x').replace('.x', '.0').split('.');
  const first = (parts.length === 2 ? [...parts, '0'] : parts).join('.');
  const raised = /^[^.]+(\.[^.]+)?\.x$/.test(bound) ? bound.split('.').length - 2 : undefined;
  const next =
    raised === undefined
      ? ''
      : first
          .split('.')
          .map((part, index) => (index === raised ? Number(part) + 1 : part))
          .join('.');
  if (operator === '>=' || operator === '<') return [operator + first];
  if (operator === '>') return [`>=${next}`];
  if (operator === '<=') return [`<${next}`];
  if (['', '=', '=='].includes(operator)) return [`>=${first}`, `<${next}`];
  // Below it and above it, which nothing is.
  if (['!', '!='].includes(operator)) return [`<${first}`, `>=${next}`];
  // Any other operator is dropped: `^1.x` is 1.0.0 alone.
  return [first];
}
