import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordedRanges } from '../../../tests/support/operatorController.ts';
import { extensionRange } from './range.ts';

test('every recorded range is read as real operator-controller read it', () => {
  const { probes, ranges } = recordedRanges('versionRanges');
  const holdsOf = (range) => {
    const holds = extensionRange(range);
    return holds ? probes.filter(holds) : null;
  };
  expect(ranges.length).toBeGreaterThan(100);
  expect(ranges.map(({ range }) => ({ range, holds: holdsOf(range) }))).toEqual(ranges);
});

test('any text is a range or is not, and no range holds what is no version', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[<>=!~^ |,x*.\d+-]{0,16}$/), (text) => {
      expect(extensionRange(text)?.('latest') ?? false).toBe(false);
    }),
  );
});
