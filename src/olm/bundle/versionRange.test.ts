import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordedRanges } from '../../../tests/support/operatorController.ts';
import { parseVersionRange } from './versionRange.ts';

test.each([
  ['>=1.0.0 <2.0.0', '1.5.0-rc.1', true],
  ['>=1.0.0 <2.0.0', '2.0.0-rc.1', true],
  ['>=1.0.0 <2.0.0', '1.0.0-rc.1', false],
  ['>= 1.0.0  < 2.0.0', '1.2.3', true],
  ['<1.0.0 || >2.0.0 !3.0.0', '3.0.0', false],
  ['<1.0.0 || >2.0.0 !3.0.0', '0.1.0', true],
  ['>=4.1.x <4.3.x', '4.2.9', true],
  ['<=4.2.x', '4.2.9', true],
  ['>4.x', '4.9.0', false],
  ['1.2.3', '1.2.3+build', true],
  ['<=4.x.x', '4.1.0', false],
  ['!=4.x', '5.0.0', false],
  ['>0.0.1', 'latest', false],
])('%s holds %s: %s', (range, version, holds) => {
  expect(parseVersionRange(range)(version)).toBe(holds);
});

test.each(['<v2.8.2', '‘>=1.1.1 <1.1.2’', '^1.0.0', '>=1.0', '', '=>1.0.0'])(
  'refuses "%s", as OLM does',
  (range) => {
    expect(() => parseVersionRange(range)).toThrow('is not a version range');
  },
);

test('every recorded skipRange is read as real OLM read it', () => {
  const { probes, ranges } = recordedRanges('skipRanges');
  const holdsOf = (range) => {
    try {
      return probes.filter(parseVersionRange(range));
    } catch (error) {
      expect(error.message).toBe(`"${range}" is not a version range`);
      return null;
    }
  };
  expect(ranges.length).toBeGreaterThan(100);
  expect(ranges.map(({ range }) => ({ range, holds: holdsOf(range) }))).toEqual(ranges);
});

test('a range and its complement split every version between them', async () => {
  const version = fc
    .tuple(fc.nat(3), fc.nat(3), fc.nat(3), fc.constantFrom('', '-rc.1', '-0'))
    .map(([a, b, c, pre]) => `${a}.${b}.${c}${pre}`);
  await fc.assert(
    fc.property(version, version, version, (low, high, probe) => {
      expect(parseVersionRange(`>=${low} <${high}`)(probe)).toBe(
        !parseVersionRange(`<${low} || >=${high}`)(probe),
      );
    }),
  );
});

test('any text is either a range or refused in our words', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[<>=! |x.\d-]{0,16}$/), (text) => {
      try {
        expect(parseVersionRange(text)('1.2.3')).toBeTypeOf('boolean');
      } catch (error) {
        expect(error.message).toBe(`"${text}" is not a version range`);
      }
    }),
  );
});
