import type SemVer from 'semver/classes/semver.js';
import parse from 'semver/functions/parse.js';
import type { VersionRange } from '../bundle/versionRange.ts';

// OLM v1 reads ranges with Masterminds' semver. It differs from npm's in commas, `!=` and prereleases.

const PART = String.raw`(?:0|[1-9]\d*|[xX*])`;
const LABELS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const TERM = new RegExp(
  String.raw`^([!=<>~^]*)\s*v?(${PART}(?:\.${PART}){0,2})(-${LABELS})?(?:\+${LABELS})?$`,
);
const WORD_OR_COMMA = /[!=<>~^]+\s*[^\s,]*|[^\s,]+|,/g;

interface Term {
  /** With zero for each part that is left open. */
  floor: SemVer;
  /** How many of major, minor and patch are given. */
  given: number;
}

type Test = (version: SemVer, term: Term) => boolean;

/** Compares only the first so many of major, minor and patch. */
const compareParts = (a: SemVer, b: SemVer, parts: number) =>
  [a.major - b.major, a.minor - b.minor, a.patch - b.patch].slice(0, parts).find(Boolean) ?? 0;

const compareToTerm = (version: SemVer, { floor, given }: Term) =>
  given === 1 || given === 2 ? compareParts(version, floor, given) : version.compare(floor);

const isFrom: Test = (version, { floor }) => version.compare(floor) >= 0;

const isWithin = (version: SemVer, term: Term, parts: number) =>
  isFrom(version, term) && compareParts(version, term.floor, parts) === 0;

function tilde(version: SemVer, term: Term): boolean {
  const isAny = term.given === 3 && term.floor.version.startsWith('0.0.0');
  return isWithin(version, term, isAny ? 0 : Math.min(term.given, 2));
}

function caret(version: SemVer, term: Term): boolean {
  const firstNotZero = [term.floor.major, term.floor.minor].findIndex(Boolean) + 1;
  return isWithin(version, term, firstNotZero || term.given || 3);
}

const isEqual: Test = (version, term) =>
  term.given < 3 ? tilde(version, term) : version.compare(term.floor) === 0;

// `!=1.2` lets in 1.2.5-rc.1, but `!=1` does not.
const differs: Test = (version, term) =>
  compareToTerm(version, term) !== 0 || (term.given === 2 && version.comparePre(term.floor) !== 0);

// And `<=x` is read as `<=0.0`.
const isAtMost: Test = (version, term) => compareToTerm(version, { ...term, given: term.given || 2 }) <= 0;

const OPERATORS: Record<string, Test | undefined> = {
  '': isEqual,
  '=': isEqual,
  '!=': differs,
  '>': (version, term) => compareToTerm(version, term) > 0,
  '<': (version, term) => !isFrom(version, term),
  '>=': isFrom,
  '=>': isFrom,
  '<=': isAtMost,
  '=<': isAtMost,
  '~': tilde,
  '~>': tilde,
  '^': caret,
};

/** Undefined if the text is no range. */
export function extensionRange(range: string): VersionRange | undefined {
  const alternatives = range.split('||').map(parseAlternative);
  if (!alternatives.every((alternative) => alternative !== undefined)) return undefined;
  return (text) => {
    const version = parse(text);
    return version !== null && alternatives.some((holds) => holds(version));
  };
}

function parseAlternative(text: string): ((version: SemVer) => boolean) | undefined {
  const words = text.match(WORD_OR_COMMA) ?? [];
  // A comma that does not stand between two terms is kept, and fails as a term.
  const separates = (index: number) =>
    words[index] === ',' && words[index + 1] && (words[index - 1] ?? ',') !== ',';
  const terms = words.filter((_, index) => !separates(index)).map(parseTerm);
  if (terms.length === 0 || !terms.every((term) => term !== undefined)) return undefined;
  // One term that names a prerelease lets in all the prereleases of its alternative.
  const takesPrereleases = terms.some(({ floor }) => floor.prerelease.length > 0);
  return (version) =>
    (takesPrereleases || version.prerelease.length === 0) && terms.every((term) => term.test(version, term));
}

function parseTerm(text: string): (Term & { test: Test }) | undefined {
  const [, operator = '?', core = '', prerelease = ''] = TERM.exec(text) ?? [];
  const parts = /^[\d.]*/.exec(core)?.[0].match(/\d+/g) ?? [];
  const floor = parse([...parts, 0, 0, 0].slice(0, 3).join('.') + prerelease);
  const test = OPERATORS[operator];
  return test && floor ? { test, floor, given: parts.length } : undefined;
}
