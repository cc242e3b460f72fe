import { expect, test } from 'vitest';
import { supportOf } from './support.ts';

const lifecycle = {
  versions: [
    {
      name: '1.10',
      phases: [
        { name: 'Maintenance', startDate: '2026-07-01', endDate: '2026-12-31' },
        { name: 'Full support', startDate: '2026-01-01', endDate: '2026-06-30T00:00:00Z' },
      ],
      platformCompatibility: [{ name: 'openshift', versions: ['4.22', '4.23'] }],
    },
    { name: '2.0', phases: [{ name: 'Full support', startDate: '2026-01-01', endDate: '' }] },
  ],
};
const on = (day, version, openShift) => supportOf(lifecycle, version, { now: Date.parse(day), openShift });

test.each([
  ['2025-12-31', '1.10.3', 'Full support from 2026-01-01', false],
  ['2026-06-30T23:59Z', '1.10.3', 'Full support until 2026-06-30', false],
  ['2026-07-01', '1.10.0-rc.1', 'Maintenance until 2026-12-31', false],
  ['2027-01-01', '1.10.3', 'Support ended on 2026-12-31', true],
  ['2040-01-01', '2.0.1', 'Full support', false],
])('on %s, version %s stands at "%s"', (day, version, standing, hasEnded) => {
  expect(on(day, version)).toMatchObject({ standing, hasEnded, fitsCluster: undefined });
});

test("it goes by the installed minor version and the cluster's, and claims nothing of others", () => {
  const fits = (openShift) => on('2026-01-01', '1.10.0', openShift).fitsCluster;
  expect(['4.22.5', '5.0.1', '4.2.0'].map(fits)).toEqual([true, true, false]);
  expect(on('2026-01-01', '1.1.0')).toBeUndefined();
  expect(on('2026-01-01', undefined)).toBeUndefined();
});

test("an operator's 4.23 is not its 5.0, as OpenShift's is", () => {
  const versions = ['5.0', '4.23'].map((name) => ({ name, phases: [{ name, startDate: '', endDate: '' }] }));
  expect(supportOf({ versions }, '4.23.1', { now: 0 }).standing).toBe('4.23');
});
