import compare from 'semver/functions/compare.js';
import prerelease from 'semver/functions/prerelease.js';
import valid from 'semver/functions/valid.js';
import type { VersionRange } from '../versionRange.ts';

// OLM v1 reads ranges with Masterminds' semver. It differs from npm's in commas, `!=` and prereleases.

const TERM =
  /^(|=|!=|>|<|>=|=>|<=|=<|~|~>|\^)v?((?:\d+|[xX*])(?:\.(?:\d+|[xX*])){0,2})(-[\dA-Za-z.-]+)?(?:\+[\dA-Za-z.-]+)?$/;

interface Term {
  holds: VersionRange;
  namesPrerelease: boolean;
}

/** Undefined if the text is no range. */
export function extensionRange(range: string): VersionRange | undefined {
  const alternatives = range.split('||').map((alternative) =>
    alternative
      .trim()
      .replace(/([=<>~^])\s+/g, '$1')
      .split(/[\s,]+/)
      .map(parseTerm),
  );
  if (!alternatives.every((terms): terms is Term[] => !terms.includes(undefined))) return undefined;
  // One term that names a prerelease lets in all the prereleases of its alternative.
  return (version) =>
    alternatives.some(
      (terms) =>
        (!prerelease(version) || terms.some(({ namesPrerelease }) => namesPrerelease)) &&
        terms.every(({ holds }) => holds(version)),
    );
}

function parseTerm(text: string): Term | undefined {
  const [, operator, core = '', suffix = ''] = TERM.exec(text) ?? [];
  const given = (/^[\d.]*/.exec(core)?.[0].match(/\d+/g) ?? []).map(Number);
  const padded = (parts: number[]) => [...parts, 0, 0, 0].slice(0, 3).join('.');
  const floor = padded(given) + suffix;
  if (operator === undefined || !valid(floor)) return undefined;

  /** Not past the versions that share this many parts with the term. */
  const isUpTo = (parts: number, version: string) => {
    const next = given.slice(0, parts).map((part, index) => part + Number(index === parts - 1));
    return parts === 0 || compare(version, `${padded(next)}-0`) < 0;
  };
  const isFrom = (version: string) => compare(version, floor) >= 0;
  const isAbove = (version: string) =>
    given.length < 3 ? !isUpTo(given.length, version) : compare(version, floor) > 0;
  const isEqual = (version: string) => isFrom(version) && !isAbove(version);
  const within = (parts: number) => (version: string) => isFrom(version) && isUpTo(parts, version);
  const tilde = within(given.join() === '0,0,0' ? 0 : Math.min(given.length, 2));
  const isAtMost = (version: string) => !isAbove(version);

  const byOperator: Record<string, VersionRange | undefined> = {
    '!=': (version) => !isEqual(version),
    '>': isAbove,
    '<': (version) => !isFrom(version),
    ...{ '>=': isFrom, '=>': isFrom, '<=': isAtMost, '=<': isAtMost, '~': tilde, '~>': tilde },
    '^': within(given.findIndex(Boolean) + 1 || given.length),
  };
  return { holds: byOperator[operator] ?? isEqual, namesPrerelease: suffix !== '' };
}
