import { expect, test } from 'vitest';
import { configPatch, formOf } from './config.ts';

const fromSecret = { name: 'KEY', valueFrom: { secretKeyRef: { name: 's', key: 'k' } } };
const saved = formOf({
  env: [fromSecret],
  resources: { limits: { memory: '1Gi', cpu: 2 } },
  nodeSelector: { a: '1', b: '' },
});

test('an untouched form changes nothing', () =>
  expect(configPatch(saved, structuredClone(saved))).toBeUndefined());

test('patches only what changed, and keeps what the form cannot show', () => {
  const edited = {
    ...saved,
    env: [...saved.env, { name: 'A', value: '1' }, {}],
    nodeSelector: saved.nodeSelector.slice(1),
  };
  expect(configPatch(saved, edited)).toEqual({
    env: [fromSecret, { name: 'A', value: '1' }],
    nodeSelector: { a: null, b: '' },
  });
});

test('removes resources altogether when the last one goes', () => {
  expect(configPatch(saved, { ...saved, resources: saved.resources.slice(0, 1) })).toEqual({
    resources: { requests: null, limits: { memory: '1Gi', cpu: null } },
  });
  expect(configPatch(saved, { ...saved, resources: [] })).toEqual({ resources: null });
});
