import { expect, test } from 'vitest';
import { mergePatchBetween } from '../../kube/merge/merge.ts';
import { rowsOf } from '../../olm/classic/subscriptionConfig.ts';
import { configOf, formProblems } from './config.ts';

const fromSecret = { name: 'KEY', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } };
const saved = {
  env: [fromSecret],
  resources: { limits: { memory: '1Gi', cpu: 2 } },
  nodeSelector: { a: '1', b: '' },
  volumes: [{ name: 'scratch' }],
};
const form = rowsOf(saved);
const patchOf = (edits) => mergePatchBetween(saved, configOf(saved, { ...form, ...edits }));

test('blank rows change nothing', () => expect(patchOf({ tolerations: [{}, { key: '' }] })).toEqual({}));

test('changes only what was edited, and keeps what the form cannot show', () => {
  const env = [...form.env, { name: 'A', value: '1' }, {}];
  expect(patchOf({ env, nodeSelector: form.nodeSelector.slice(1) })).toEqual({
    env: [fromSecret, { name: 'A', value: '1' }],
    nodeSelector: { a: null },
  });
});

test('removes resources altogether when the last one goes', () => {
  expect(patchOf({ resources: form.resources.slice(0, 1) })).toEqual({
    resources: { limits: { cpu: null } },
  });
  expect(patchOf({ resources: [] })).toEqual({ resources: null });
});

test.each([
  ['resources', [{}, { limits: '1Gi' }], 'name'],
  ['resources', [{}, { name: 'cpu', limits: '' }], 'limits'],
  [
    'resources',
    [
      { name: 'cpu', limits: '1' },
      { name: 'cpu', requests: '1' },
    ],
    'name',
  ],
  ['env', [{}, { value: 'x' }], 'name'],
  ['env', [{ name: 'A' }, { name: 'A' }], 'name'],
  ['nodeSelector', [{}, { value: 'ssd' }], 'key'],
  ['nodeSelector', [{ key: 'a' }, { key: 'a', value: 'b' }], 'key'],
])('a row of %s that saving would drop is a problem: %j', (part, rows, column) => {
  expect(formProblems(saved, { ...form, [part]: rows })).toMatchObject([{ part, index: 1, column }]);
});

test('a fault that was saved earlier blocks only edits of its own part', () => {
  const broken = { env: [{ name: 'A=b' }] };
  expect(formProblems(broken, { ...rowsOf(broken), nodeSelector: [{ key: 'a' }] })).toEqual([]);
  expect(formProblems(broken, { ...rowsOf(broken), env: [...broken.env, { name: 'C' }] })).toHaveLength(1);
});
