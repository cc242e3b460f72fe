import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuantity, UNIT } from './quantity.ts';
import { configProblems } from './subscriptionConfig.ts';

const pathsOf = (config, version?) =>
  configProblems(config, version).map(({ path }) => path.replace('spec.config.', ''));

test.each([
  [{ resources: { limits: { memory: '512MB' } } }, 'resources.limits[memory]'],
  [{ resources: { limits: { memory: '512m' } } }, 'resources.limits[memory]'],
  [{ resources: { requests: { Memory: '1Gi' } } }, 'resources.requests[Memory]'],
  [{ resources: { requests: { memory: '1Gi' }, limits: { memory: '1G' } } }, 'resources.requests[memory]'],
  [{ env: [{ name: 'A' }, { name: 'A=b' }] }, 'env[1].name'],
  [{ env: [{ name: 'A ' }] }, 'env[0].name'],
  [{ tolerations: [{ key: 'a', operator: 'exists' }] }, 'tolerations[0].operator'],
  [{ tolerations: [{ key: 'a', effect: 'NoShedule' }] }, 'tolerations[0].effect'],
  [{ nodeSelector: { 'disk=ssd': '' } }, 'nodeSelector[disk=ssd]'],
])('%j is refused at %s', (config, path) => expect(pathsOf(config)).toEqual([path]));

test('names of variables are stricter before Kubernetes 1.32', () => {
  const config = { env: [{ name: 'Logging:Level' }] };
  expect(pathsOf(config, 'v1.31.9+k3s1')).toEqual(['env[0].name']);
  expect(pathsOf(config, 'v1.32.0')).toEqual([]);
});

test('an amount is the same in every notation', async () => {
  await fc.assert(
    fc.property(fc.bigInt(0n, 10n ** 20n), (n) => {
      for (const text of [`${n}k`, `${n}e3`, `${n * 1000n}.`, `+${n * 1_000_000n}m`, `${n * 10n}.0E+2`])
        expect(parseQuantity(text)).toBe(n * 1000n * UNIT);
      expect(parseQuantity(`${n}.5Gi`)).toBe(parseQuantity(`${n * 1024n + 512n}Mi`));
    }),
  );
  expect(parseQuantity('0.1n')).toBe(1n);
});
