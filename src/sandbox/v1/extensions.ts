import type { KubeClient } from '../../kube/client.ts';
import { discoverKind } from '../../kube/discovery.ts';
import { Deployments, headerOf } from '../../kube/kinds.ts';
import { nameOf, ownerReferenceTo } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { deploymentsOf } from '../../olm/classic/csv.ts';
import type { Csv } from '../../olm/types.ts';
import { ClusterCatalogs, EXTENSION_LABEL, type ClusterExtension } from '../../olm/v1/types.ts';
import type { Bundle } from '../catalog/bundle.ts';
import type { Catalog } from '../catalog/package.ts';
import { objectsOf } from '../olm/bundleObjects.ts';
import { isSelected, resolve } from './resolver.ts';

export interface V1World {
  client: KubeClient;
  catalog: Catalog;
}

const DEPENDENCIES = ['olm.package.required', 'olm.gvk.required', 'olm.constraint'];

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
        reason: install ? 'Succeeded' : 'Failed',
        observedGeneration,
      },
      { type: 'Progressing', status: 'True', reason, message, observedGeneration },
    ];
    return { install, conditions };
  };
  const reached = ({ name, version }: { name: string; version: string }) =>
    statusWith({ bundle: { name, version } }, 'Succeeded', 'Desired state reached');
  const source = extension.spec.source.catalog ?? { packageName: '' };
  const installed = extension.status?.install?.bundle;
  const catalogs = await world.client.list({ kind: ClusterCatalogs });
  // With no catalog left, operator-controller keeps what runs and calls that success, unless a range is set.
  const isOnItsOwn = !catalogs.some((catalog) => isSelected(catalog, source));
  if (installed && isOnItsOwn && (!source.version || source.version === installed.version))
    return reached(installed);
  try {
    const { bundle } = resolve(catalogs, () => world.catalog.get(source.packageName), source, installed);
    checkSupported(bundle);
    if (bundle.name !== installed?.name) await apply(world, extension, bundle);
    return reached(bundle);
  } catch (error) {
    return statusWith(extension.status?.install, 'Retrying', messageOf(error));
  }
}

function checkSupported({ name, version, properties, description }: Bundle): void {
  const dependency = properties.find(({ type }) => DEPENDENCIES.includes(type));
  if (dependency)
    throw new Error(
      `validating bundle "${name}": bundle "${name}" has a dependency declared via property "${dependency.type}" which is currently not supported`,
    );
  const unsupported = (why: string) =>
    new Error(`error for resolved bundle "${name}" with version "${version}": unsupported bundle: ${why}`);
  if (description.apiservicedefinitions?.owned?.length)
    throw unsupported('apiServiceDefintions are not supported');
  if (!description.installModes?.some(({ type, supported }) => type === 'AllNamespaces' && supported))
    throw unsupported('bundle does not support AllNamespaces install mode');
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
