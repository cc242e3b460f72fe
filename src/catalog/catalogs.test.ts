import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { manifestOf, object } from '../../tests/support/fixtures.ts';
import { ApiError } from '../kube/transport.ts';
import { CatalogSources } from '../olm/kinds.ts';
import { ClusterCatalogs } from '../olm/v1/types.ts';
import { invent } from '../sandbox/catalog/invent.ts';
import { Catalogs } from './catalogs.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());

async function setUp() {
  const cluster = {
    allowed: true,
    revision: '1',
    manifests: [await manifestOf({ name: 'a' })],
    reads: 0,
  };
  const client = {
    may: async () => cluster.allowed,
    async list({ kind }) {
      if (kind === ClusterCatalogs) throw new ApiError(404, 'not found');
      if (kind === CatalogSources)
        return [object(kind, 'olm', 'demo', { metadata: { resourceVersion: cluster.revision } })];
      cluster.reads++;
      return cluster.manifests;
    },
  };
  const cache = new Catalogs();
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
  vi.advanceTimersByTime(5000);
  await expect.poll(names).toEqual(['b']);
});

test('without OLM v1, a package of a ClusterCatalog is not offered', async () => {
  const reader = new Catalogs().readerFor({ list: () => Promise.reject(new ApiError(404, 'not found')) });
  expect(await reader.read('package', { catalog: 'demo', name: 'a' })).toBeNull();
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
  const list = async ({ namespace, labelSelector = '' }) =>
    !labelSelector.includes('!=') ? [] : namespace === 'tenant' ? [everyones, tenants] : [everyones];
  const [cache, client] = [new Catalogs(), { may: async () => true, list }];
  await cache.slices(client, 'tenant');
  expect((await cache.slices(client, 'other')).flat()).toMatchObject([{ name: 'a' }]);
});

test('a ClusterCatalog is downloaded once for each image, and served only to who may list it', async () => {
  const cluster = { ref: 'one', offered: 'a', downloads: 0 };
  const status = () => ({
    conditions: [{ type: 'Serving', status: 'True' }],
    urls: { base: 'https://catalogd-service.olmv1-system.svc/catalogs/demo' },
    resolvedSource: { image: { ref: cluster.ref } },
  });
  const catalogs = new Catalogs();
  const admin = catalogs.readerFor({
    may: async () => true,
    list: async ({ kind }) =>
      kind === ClusterCatalogs ? [{ metadata: { name: 'demo' }, spec: {}, status: status() }] : [],
    async transport() {
      cluster.downloads++;
      return new Response(
        invent({ name: cluster.offered })
          .map((line) => `${JSON.stringify(line)}\n`)
          .join(''),
      );
    },
  });
  const tenant = catalogs.readerFor({
    may: async () => true,
    list: ({ kind }) =>
      kind === ClusterCatalogs ? Promise.reject(new ApiError(403, 'no')) : Promise.resolve([]),
  });
  const id = { catalog: 'demo', name: 'a' };

  expect((await admin.list()).packages).toMatchObject([{ ...id, catalogNamespace: undefined }]);
  vi.advanceTimersByTime(3_600_000);
  expect(await admin.read('package', id)).toMatchObject({ ...id, channels: [{ head: 'a.v1.0.0' }] });
  expect(cluster.downloads).toBe(1);
  expect((await tenant.list()).packages).toEqual([]);
  await expect(tenant.read('package', id)).rejects.toMatchObject({ code: 403 });

  Object.assign(cluster, { ref: 'two', offered: 'b' });
  expect(await admin.read('package', id)).toBeNull();
  expect((await admin.list()).packages).toMatchObject([{ name: 'b' }]);
});
