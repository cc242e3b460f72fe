import { Crds, headerOf, Namespaces, type Kind } from '../../kube/kinds';
import { CatalogIndex } from '../../olm/v1/catalogIndex';
import { ClusterCatalogs, ClusterExtensions } from '../../olm/v1/types';
import type { CatalogFile } from '../catalog/load';
import type { Catalog } from '../catalog/package';
import type { ControlPlane } from '../controlPlane/controlPlane';
import { follow } from '../follow';
import { crdFor } from '../olm/crds';
import { setStatus } from '../olm/world';
import { retryUntil } from '../retry';
import { WorkQueue } from '../workQueue';
import { CATALOG_IMAGE, catalogStatus, jsonLines, startCatalogd } from './catalogd';
import { reconcileExtension } from './extensions';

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
    const index = new CatalogIndex();
    for await (const line of jsonLines(files)) index.add(line);
    const world = { client, catalog, packages: index.finish('demo') };
    await startCatalogd(plane, files, signal);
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
    await retryUntil(
      'The ClusterCatalog',
      signal,
      async () => (await client.find(ClusterCatalogs, 'demo'))?.status,
    );
  };
}
