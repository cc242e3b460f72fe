import { Crds, headerOf, Namespaces, type Kind } from '../../kube/kinds.ts';
import { ClusterCatalogs, ClusterExtensions } from '../../olm/v1/types.ts';
import type { CatalogFile } from '../catalog/load.ts';
import type { Catalog } from '../catalog/package.ts';
import type { ControlPlane } from '../controlPlane/controlPlane.ts';
import { follow } from '../follow.ts';
import { crdFor } from '../olm/crds.ts';
import { setStatus } from '../olm/world.ts';
import { retryUntil } from '../retry.ts';
import { WorkQueue } from '../workQueue.ts';
import { CATALOG_IMAGE, catalogStatus, startCatalogd } from './catalogd.ts';
import { reconcileExtension, type V1World } from './extensions.ts';

const CRDS = [
  crdFor(ClusterCatalogs, [], {}, { required: ['source'] }),
  crdFor(
    ClusterExtensions,
    [],
    { Version: '.status.install.bundle.version' },
    { required: ['namespace', 'source'] },
  ),
];

/** Installs OLM v1's APIs. The returned function plays its part, once Kubernetes' controllers run. */
export async function prepareV1(
  plane: ControlPlane,
  { catalog, files }: { catalog: Catalog; files: CatalogFile[] },
  report: (line: string) => void,
  signal: AbortSignal,
): Promise<() => Promise<void>> {
  const { client } = plane.connection;
  for (const crd of CRDS) await client.create(Crds, crd);
  const demo = {
    ...headerOf(ClusterCatalogs, 'demo'),
    spec: { source: { type: 'Image', image: { ref: CATALOG_IMAGE } } },
  };
  await retryUntil("OLM v1's API", signal, async () => {
    await client.list({ kind: ClusterExtensions });
    return client.create(ClusterCatalogs, demo);
  });

  return async () => {
    await startCatalogd(plane, files, signal);
    startV1Controller({ client, catalog }, report, signal);
    await retryUntil(
      'The ClusterCatalog',
      signal,
      async () => (await client.find(ClusterCatalogs, 'demo'))?.status,
    );
  };
}

export function startV1Controller(world: V1World, report: (line: string) => void, signal: AbortSignal): void {
  const { client } = world;
  const queue = new WorkQueue(
    async () => {
      for (const found of await client.list({ kind: ClusterCatalogs }))
        await setStatus(world, ClusterCatalogs, found, catalogStatus(found));
      for (const found of await client.list({ kind: ClusterExtensions }))
        await setStatus(world, ClusterExtensions, found, await reconcileExtension(world, found));
    },
    report,
    signal,
  );
  for (const kind of [ClusterCatalogs, ClusterExtensions, Namespaces] as Kind[])
    follow(client, { kind }, signal, () => queue.add('OLM v1'));
}
