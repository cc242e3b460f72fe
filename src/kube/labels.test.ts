import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coveringSelectors, matchesSelector } from './labels.ts';

test.each([
  ['In', true, false, false],
  ['NotIn', false, true, true],
  ['Exists', true, true, false],
  ['DoesNotExist', false, false, true],
])('%s', (operator, listed, other, absent) => {
  const selector = { matchExpressions: [{ key: 'app', operator, values: ['a'] }] };
  expect([{ app: 'a' }, { app: 'b' }, {}].map((labels) => matchesSelector(selector, labels))).toEqual([
    listed,
    other,
    absent,
  ]);
});

test('covering selectors find the pods of every Deployment, with one watch for each key at most', async () => {
  const labels = fc.dictionary(fc.constantFrom('app', 'name', 'tier'), fc.constantFrom('a', 'b', 'c'), {
    minKeys: 1,
  });
  await fc.assert(
    fc.property(fc.array(labels), (pods) => {
      const selectors = coveringSelectors(pods.map((matchLabels) => ({ matchLabels }))).map((text) =>
        /(\w+) in \((.*)\)/.exec(text),
      );
      expect(selectors.length).toBeLessThanOrEqual(3);
      for (const pod of pods)
        expect(selectors.some(([, key, values]) => values.split(',').includes(pod[key]))).toBe(true);
    }),
  );
});
