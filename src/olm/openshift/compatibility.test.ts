import { expect, test } from 'vitest';
import { PROPERTIES } from '../classic/csv.ts';
import { allowsOpenShift, maxOpenShiftVersion, upgradeTarget } from './compatibility.ts';

test.each([
  [{ [PROPERTIES]: '{"properties":[{"type":"olm.maxOpenShiftVersion","value":4.20}]}' }, '4.20'],
  [{ 'olm.properties': '[{"value": "4.10",\n "type": "olm.maxOpenShiftVersion"}]' }, '4.10'],
  [{ 'olm.properties': '[{"type":"olm.label","value":"4.10"}]' }, undefined],
])('the limit in %j is %s', (annotations, limit) => {
  expect(maxOpenShiftVersion({ annotations })).toBe(limit);
});

test.each([
  ['4.22', '4.22', '1.35'],
  ['4.23.1', '4.23', '1.36'],
  ['5.0', '5.0', '1.36'],
  ['v1.37', '5.1', '1.37'],
])('%s is OpenShift %s with Kubernetes %s', (text, openShift, kubernetes) => {
  expect(upgradeTarget(text)).toEqual({ openShift, kubernetes });
});

test.each([
  [undefined, '5.0', true],
  ['4.23', '5.0', true],
  ['4.22', '5.0', false],
  ['4.23', '5.1', false],
  ['4.30.0', '4.22', true],
  ['4.30.1', '4.22', false],
  ['', '4.22', false],
])('a limit of %j allows %s: %s', (limit, target, allows) => {
  expect(allowsOpenShift(limit, target)).toBe(allows);
});
