import { expect, test } from 'vitest';
import { hasShared, realPackageManifests } from '../../../tests/support/shared.ts';
import { isTame } from './tameMarkdown.ts';

test.each(['*a_ ', '> ', '- ', '1. ', '[a](', 'long text '.repeat(3)])(
  '"%s" without end is not tame',
  (part) => {
    expect(isTame(part.repeat(10_000))).toBe(false);
  },
);

test.skipIf(!hasShared)('every real description is', () => {
  const wild = realPackageManifests().filter(({ status }) =>
    status.channels.some(({ currentCSVDesc }) => !isTame(currentCSVDesc.description ?? '')),
  );
  expect(wild.map(({ metadata }) => metadata.name)).toEqual([]);
});
