import { createHash } from 'node:crypto';
import { Crds, headerOf, ServiceAccounts } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject, type Manifest } from '../../kube/objects.ts';
import { stringValues, withProperCase } from '../../olm/bundle/describeCsv.ts';
import { PROPERTIES } from '../../olm/classic/csv.ts';
import { Csvs, Subscriptions } from '../../olm/kinds.ts';
import type { Csv, Permission } from '../../olm/types.ts';
import { dropNulls } from '../../text/json.ts';
import type { Bundle } from '../catalog/bundle.ts';
import type { Choice } from './resolver.ts';

const RBAC = 'rbac.authorization.k8s.io';

export const shortHash = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 38);

export const propertiesOf = ({ properties }: Bundle): string => JSON.stringify({ properties });

/** What a bundle becomes in a namespace, in OLM's order: the CSV, CRDs, its other objects, then the CSV's RBAC. */
export async function objectsOf(bundle: Bundle, namespace: string, replaces?: string): Promise<KubeObject[]> {
  const manifests = await bundle.manifests();
  const shipped = manifests.find(({ kind }) => kind === Csvs.kind) as Csv | undefined;
  if (!shipped) throw new Error(`bundle ${bundle.name} holds no ClusterServiceVersion`);
  const annotations = { ...stringValues(shipped.metadata.annotations), [PROPERTIES]: propertiesOf(bundle) };
  const csv: Csv = {
    ...shipped,
    apiVersion: Csvs.apiVersion,
    metadata: { name: nameOf(shipped), labels: shipped.metadata.labels, annotations },
    spec: { ...dropNulls(withProperCase(shipped).spec), replaces: replaces || undefined },
  };
  const others = manifests.filter(({ kind }) => kind !== Csvs.kind && kind !== Crds.kind);
  const { permissions = [], clusterPermissions = [] } = csv.spec.install?.spec ?? {};
  const accounts = [
    ...new Set([...permissions, ...clusterPermissions].map(({ serviceAccountName }) => serviceAccountName)),
  ]
    .filter((name) => name !== 'default')
    .map((name) => headerOf(ServiceAccounts, name));
  return [
    csv,
    ...manifests.filter(({ kind }) => kind === Crds.kind),
    ...others,
    ...accounts,
    ...permissions.flatMap((permission) => grant('Role', csv, permission, namespace)),
    ...clusterPermissions.flatMap((permission) => grant('ClusterRole', csv, permission, namespace)),
  ];
}

function grant(
  kind: 'Role' | 'ClusterRole',
  csv: Csv,
  permission: Permission,
  namespace: string,
): Manifest[] {
  const { serviceAccountName, rules } = permission;
  const prefix = kind === 'Role' ? `${nameOf(csv)}-${serviceAccountName}` : nameOf(csv);
  const name = `${prefix.slice(0, 24)}-${shortHash([nameOf(csv), permission, kind === 'Role' || namespace])}`;
  const apiVersion = `${RBAC}/v1`;
  const subjects = [{ kind: ServiceAccounts.kind, name: serviceAccountName, namespace }];
  const metadata = { name, labels: { 'olm.permissions.hash': shortHash(permission) } };
  return [
    { apiVersion, kind, metadata, rules },
    { apiVersion, kind: `${kind}Binding`, metadata, subjects, roleRef: { apiGroup: RBAC, kind, name } },
  ];
}

export function dependencySubscription({ bundle, channel, source }: Choice): Manifest {
  const [catalog, sourceNamespace] = [nameOf(source), namespaceOf(source)];
  const name = [bundle.packageName, channel, catalog, sourceNamespace].join('-').toLowerCase();
  const spec = {
    name: bundle.packageName,
    channel,
    source: catalog,
    sourceNamespace,
    startingCSV: bundle.name,
    installPlanApproval: 'Automatic',
  };
  return { ...headerOf(Subscriptions, name), spec };
}
