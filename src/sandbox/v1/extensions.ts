import type { KubeClient } from '../../kube/client.ts';
import { discoverKind } from '../../kube/discovery.ts';
import { Deployments, headerOf } from '../../kube/kinds.ts';
import { nameOf, ownerReferenceTo, trueCondition } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { deploymentsOf } from '../../olm/csv.ts';
import type { Csv, Obstacle } from '../../olm/types.ts';
import type { IndexedPackage } from '../../olm/v1/catalogIndex.ts';
import { nextBundle, selectedCatalogs } from '../../olm/v1/resolve.ts';
import { ClusterCatalogs, EXTENSION_LABEL, type ClusterExtension } from '../../olm/v1/types.ts';
import type { Bundle } from '../catalog/bundle.ts';
import { bundlesOf, type Catalog } from '../catalog/package.ts';
import { objectsOf } from '../olm/bundleObjects.ts';

export interface V1World {
  client: KubeClient;
  catalog: Catalog;
  packages: Map<string, IndexedPackage>;
}

const REFUSALS: Record<Obstacle, string> = {
  dependencies:
    'bundle has a dependency declared via property "olm.package.required" which is currently not supported',
  'api-services': 'unsupported bundle: apiServiceDefintions are not supported',
  'not-all-namespaces': 'unsupported bundle: bundle does not support AllNamespaces install mode',
  'no-single-namespace': 'unsupported bundle: bundle does not support AllNamespaces install mode',
};

/** Installs or upgrades it by one bundle, and returns its new status. */
export async function reconcileExtension(
  world: V1World,
  extension: ClusterExtension,
): Promise<ClusterExtension['status']> {
  const statusWith = (
    install: NonNullable<ClusterExtension['status']>['install'],
    reason: string,
    message: string,
  ) => {
    const { generation: observedGeneration } = extension.metadata;
    const conditions = [
      {
        type: 'Installed',
        status: install ? 'True' : 'False',
        reason: install ? 'Succeeded' : 'Absent',
        observedGeneration,
      },
      { type: 'Progressing', status: 'True', reason, message, observedGeneration },
    ];
    return { install, conditions };
  };
  try {
    const bundle = await resolve(world, extension);
    if (bundle.name !== extension.status?.install?.bundle.name) await apply(world, extension, bundle);
    return statusWith(
      { bundle: { name: bundle.name, version: bundle.version } },
      'Succeeded',
      'Desired state reached',
    );
  } catch (error) {
    return statusWith(extension.status?.install, 'Retrying', messageOf(error));
  }
}

async function resolve(
  { client, catalog, packages }: V1World,
  { spec, status }: ClusterExtension,
): Promise<Bundle> {
  const source = spec.source.catalog ?? { packageName: '' };
  const serving = selectedCatalogs(await client.list({ kind: ClusterCatalogs }), source.selector).some(
    (found) => trueCondition(found, 'Serving'),
  );
  const manifest = serving ? packages.get(source.packageName)?.manifest : undefined;
  const entry = manifest && nextBundle(manifest, source, status?.install?.bundle);
  const pkg = catalog.get(source.packageName);
  const bundle = pkg && bundlesOf(pkg).find(({ name }) => name === entry?.name);
  if (!bundle) throw new Error(`no bundles found for package "${source.packageName}"`);
  const [obstacle] = entry?.v1?.obstacles ?? [];
  if (obstacle) throw new Error(REFUSALS[obstacle]);
  return bundle;
}

async function apply({ client }: V1World, extension: ClusterExtension, bundle: Bundle): Promise<void> {
  const { namespace } = extension.spec;
  const [csv, ...objects] = await objectsOf(bundle, namespace);
  const deployments = deploymentsOf(csv as Csv).map(({ name, spec }) => ({
    ...headerOf(Deployments, name),
    spec,
  }));
  for (const object of [...objects, ...deployments]) {
    const kind = await discoverKind(client, object.apiVersion, object.kind);
    if (!kind) throw new Error(`no matches for kind "${object.kind}" in version "${object.apiVersion}"`);
    const labels = { ...object.metadata.labels, [EXTENSION_LABEL]: nameOf(extension) };
    const metadata = {
      name: nameOf(object),
      namespace: kind.namespaced ? namespace : undefined,
      labels,
      ownerReferences: [ownerReferenceTo(extension)],
    };
    const live = await client.find(kind, metadata.name, metadata.namespace);
    if (live && live.metadata.labels?.[EXTENSION_LABEL] !== nameOf(extension))
      throw new Error(
        `${live.kind} '${nameOf(live)}' already exists and cannot be managed by operator-controller`,
      );
    await (live
      ? client.patch(kind, live, { ...object, metadata })
      : client.create(kind, { ...object, metadata }));
  }
}
