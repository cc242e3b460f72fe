import { servedApis } from '../../kube/discovery.ts';
import {
  ApiServices,
  ClusterRoles,
  Crds,
  groupOf,
  headerOf,
  Namespaces,
  Services,
  type Kind,
} from '../../kube/kinds.ts';
import { keyOf, nameOf } from '../../kube/objects.ts';
import {
  CatalogSources,
  Csvs,
  InstallPlans,
  OperatorGroups,
  PackageManifests,
  Subscriptions,
} from '../../olm/kinds.ts';
import type { CatalogSource } from '../../olm/types.ts';
import type { Catalog } from '../catalog/package.ts';
import type { ControlPlane } from '../controlPlane/controlPlane.ts';
import { follow } from '../follow.ts';
import { retryUntil } from '../retry.ts';
import { startController } from './controller.ts';
import { OLM_CRDS } from './crds.ts';
import { startPackageServer } from './packageServer.ts';
import { CATALOG_ADDRESS, GLOBAL_NAMESPACE, isServed } from './world.ts';

const rule = (verbs: string[], ...kinds: Kind[]) => ({
  verbs,
  apiGroups: [...new Set(kinds.map(groupOf))],
  resources: kinds.map(({ plural }) => plural),
});

// What OLM adds to the built-in roles. A namespace's admin may neither make an OperatorGroup nor approve a plan.
const ADDED_RIGHTS = {
  edit: [
    rule(['create', 'update', 'patch', 'delete'], Subscriptions),
    rule(['delete'], Csvs, CatalogSources, InstallPlans),
  ],
  view: [
    rule(['get', 'list', 'watch'], Csvs, CatalogSources, InstallPlans, Subscriptions, OperatorGroups),
    {
      ...rule(['get', 'list', 'watch'], PackageManifests),
      resources: ['packagemanifests', 'packagemanifests/icon'],
    },
  ],
};

/** Installs OLM's APIs. The function that it returns starts to play OLM's part, through the API server alone. */
export async function prepareStandIn(
  plane: ControlPlane,
  catalog: Catalog,
  report: (line: string) => void,
  signal: AbortSignal,
): Promise<() => Promise<void>> {
  const { client } = plane.connection;
  const create = (kind: Kind, name: string, namespace: string | undefined, rest: object) =>
    client.create(kind, { ...headerOf(kind, name, namespace), ...rest });

  const sources = new Map<string, CatalogSource>();
  const port = await startPackageServer(plane, catalog, () => [...sources.values()], signal);
  for (const crd of OLM_CRDS) await client.create(Crds, crd);
  for (const name of [GLOBAL_NAMESPACE, 'operators']) await create(Namespaces, name, undefined, {});
  for (const [role, rules] of Object.entries(ADDED_RIGHTS)) {
    const metadata = {
      name: `aggregate-olm-${role}`,
      labels: { [`rbac.authorization.k8s.io/aggregate-to-${role}`]: 'true' },
    };
    await create(ClusterRoles, metadata.name, undefined, { metadata, rules });
  }
  const service = { name: 'packageserver-service', namespace: GLOBAL_NAMESPACE, port };
  await create(Services, service.name, service.namespace, {
    spec: { type: 'ExternalName', externalName: 'localhost' },
  });
  const group = groupOf(PackageManifests);
  await create(ApiServices, `v1.${group}`, undefined, {
    spec: {
      group,
      version: 'v1',
      service,
      insecureSkipTLSVerify: true,
      groupPriorityMinimum: 2000,
      versionPriority: 15,
    },
  });
  await retryUntil("OLM's API", signal, async () => {
    const served = (await servedApis(client)) ?? [];
    return [...OLM_CRDS.map(nameOf), `${PackageManifests.plural}.${group}`].every((name) =>
      served.some((api) => api.startsWith(`${name}/`)),
    );
  });

  return async () => {
    // Together, because the API server holds each write to a new CRD for 2 s.
    await Promise.all([
      create(OperatorGroups, 'global-operators', 'operators', { spec: {} }),
      create(CatalogSources, 'demo', GLOBAL_NAMESPACE, {
        spec: {
          sourceType: 'grpc',
          address: CATALOG_ADDRESS,
          displayName: 'Demo operators',
          publisher: 'Example',
        },
      }),
    ]);
    follow(client, { kind: CatalogSources }, signal, (source, deleted) => {
      if (deleted || !isServed(source)) sources.delete(keyOf(source));
      else sources.set(keyOf(source), source);
    });
    const { gitVersion } = await client.json<{ gitVersion: string }>('/version');
    startController(
      { client, catalog, kubernetesVersion: gitVersion.replace(/^v|[-+].*/g, '') },
      report,
      signal,
    );
    await retryUntil('The catalog', signal, () =>
      Promise.resolve([...sources.values()].some(({ status }) => status)),
    );
  };
}
