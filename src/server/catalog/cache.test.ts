import { expect, test } from 'vitest';
import { manifestOf, object } from '../../../tests/support/fixtures.ts';
import { CatalogSources } from '../../olm/kinds.ts';
import { CatalogCache } from './cache.ts';

async function setUp() {
  const cluster = {
    now: 0,
    allowed: true,
    revision: '1',
    manifests: [await manifestOf({ name: 'a' })],
    reads: 0,
  };
  const client = {
    may: async () => cluster.allowed,
    async list({ kind }) {
      if (kind === CatalogSources)
        return [object(kind, 'olm', 'demo', { metadata: { resourceVersion: cluster.revision } })];
      cluster.reads++;
      return cluster.manifests;
    },
  };
  const cache = new CatalogCache(() => cluster.now);
  return { cluster, names: async () => (await cache.slices(client)).flat().map(({ name }) => name) };
}

test('reads a catalog once, but checks the caller each time', async () => {
  const { cluster, names } = await setUp();
  expect(await Promise.all([names(), names()])).toEqual([['a'], ['a']]);
  expect(cluster.reads).toBe(1);
  cluster.allowed = false;
  await expect(names()).rejects.toMatchObject({ code: 403 });
});

test('catches up with a package server that lags behind its CatalogSource', async () => {
  const { cluster, names } = await setUp();
  await names();
  cluster.revision = '2';
  expect(await names()).toEqual(['a']);
  cluster.manifests = [await manifestOf({ name: 'b' })];
  cluster.now += 5000;
  await expect.poll(names).toEqual(['b']);
});

test('does not keep an empty answer', async () => {
  const { cluster, names } = await setUp();
  const later = cluster.manifests.splice(0);
  expect(await names()).toEqual([]);
  cluster.manifests = later;
  expect(await names()).toEqual(['a']);
});

test("a tenant's package cannot label its way into what other namespaces are served", async () => {
  const [everyones, tenants] = await Promise.all([manifestOf({ name: 'a' }), manifestOf({ name: 'b' })]);
  tenants.status.catalogSourceNamespace = 'tenant';
  const list = async ({ namespace, labelSelector }) =>
    !labelSelector.includes('!=') ? [] : namespace === 'tenant' ? [everyones, tenants] : [everyones];
  const [cache, client] = [new CatalogCache(), { may: async () => true, list }];
  await cache.slices(client, 'tenant');
  expect((await cache.slices(client, 'other')).flat()).toMatchObject([{ name: 'a' }]);
});
