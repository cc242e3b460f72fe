import { expect } from 'vitest';
import type { KubeClient } from '../../../src/kube/client.ts';
import { ConfigMaps, Namespaces, Secrets } from '../../../src/kube/kinds.ts';
import { ownerReferenceTo } from '../../../src/kube/objects.ts';
import { pause } from '../../../src/kube/pause.ts';
import { CatalogSources } from '../../../src/olm/kinds.ts';
import { object } from '../../support/fixtures.ts';

const NAMESPACE = 'api-rules';
const MIB = 1024 * 1024;

const codeOf = (write: Promise<unknown>) =>
  write.then(
    () => 200,
    ({ code }) => code,
  );

/** What actions rely on. The cluster in memory and a real API server are both held to it. */
export async function expectApiServerRules(client: KubeClient): Promise<void> {
  const add = (kind, name, rest?) => client.create(kind, object(kind, NAMESPACE, name, rest));
  const read = (kind, name) => client.find(kind, name, NAMESPACE);
  async function eventually(holds: () => Promise<unknown>) {
    while (!(await holds())) await pause(100);
  }

  expect(await codeOf(add(ConfigMaps, 'early'))).toBe(404);
  const namespace = await client.create(Namespaces, object(Namespaces, undefined, NAMESPACE));
  const first = await add(ConfigMaps, 'one', { data: { a: '1' } });
  const changed = await client.patch(ConfigMaps, first, { data: { a: null, b: '2' } });
  expect(changed.data).toEqual({ b: '2' });
  expect(await client.patch(ConfigMaps, first, { data: { b: '2' } })).toEqual(changed);
  const { resourceVersion } = first.metadata;
  const other = { ...changed, metadata: { ...changed.metadata, uid: namespace.metadata.uid } };
  const bytes = (size: number) => ({ data: { a: Buffer.alloc(size).toString('base64') } });
  expect({
    again: await codeOf(add(ConfigMaps, 'one')),
    createWithVersion: await codeOf(add(ConfigMaps, 'two', { metadata: { resourceVersion } })),
    stalePut: await codeOf(client.replace(ConfigMaps, first)),
    stalePatch: await codeOf(client.patch(ConfigMaps, first, { metadata: { resourceVersion } })),
    staleDelete: await codeOf(client.delete(ConfigMaps, first, resourceVersion)),
    otherPut: await codeOf(client.replace(ConfigMaps, other)),
    otherPatch: await codeOf(client.patch(ConfigMaps, first, { metadata: { uid: other.metadata.uid } })),
    otherDelete: await codeOf(client.delete(ConfigMaps, other)),
    full: await codeOf(add(Secrets, 'full', bytes(MIB))),
    tooFull: await codeOf(add(Secrets, 'too-full', bytes(MIB + 1))),
    tooLong: await codeOf(add(ConfigMaps, 'too-long', { data: { a: 'x'.repeat(MIB + 1) } })),
  }).toEqual({
    ...{ again: 409, createWithVersion: 500, stalePut: 409, stalePatch: 409, staleDelete: 409 },
    ...{ otherPut: 409, otherPatch: 422, otherDelete: 409, full: 200, tooFull: 422, tooLong: 422 },
  });

  const source = await add(CatalogSources, 'source', {
    spec: { sourceType: 'grpc' },
    status: { mine: true },
  });
  expect(source.status).toBeUndefined();
  const generationAfter = async (patch) =>
    (await client.patch(CatalogSources, source, patch)).metadata.generation;
  expect(await generationAfter({ metadata: { labels: { a: 'b' } }, status: { mine: true } })).toBe(1);
  expect(await generationAfter({ spec: { priority: 1 } })).toBe(2);

  const owner = await add(ConfigMaps, 'owner', { metadata: { finalizers: ['example.com/hold'] } });
  const ownedBy = (...owners) => ({ metadata: { ownerReferences: owners.map(ownerReferenceTo) } });
  await add(Secrets, 'grandchild', ownedBy(await add(Secrets, 'child', ownedBy(owner))));
  await add(Secrets, 'shared', ownedBy(owner, first));
  await client.delete(ConfigMaps, owner);
  expect((await read(ConfigMaps, 'owner')).metadata.deletionTimestamp).toBeTruthy();
  await client.patch(ConfigMaps, owner, { metadata: { finalizers: null } });
  await eventually(async () => !(await read(Secrets, 'grandchild')));
  await eventually(async () => (await read(Secrets, 'shared')).metadata.ownerReferences.length === 1);

  await client.patch(ConfigMaps, first, { metadata: { finalizers: ['example.com/hold'] } });
  await client.delete(Namespaces, namespace);
  await eventually(async () => !(await read(Secrets, 'full')));
  expect(await codeOf(add(ConfigMaps, 'late'))).toBe(403);
  await client.patch(ConfigMaps, first, { metadata: { finalizers: null } });
}
