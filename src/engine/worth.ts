import {
  ConfigMaps,
  Crds,
  Deployments,
  groupOf,
  Jobs,
  Namespaces,
  Secrets,
  ServiceAccounts,
} from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { ClusterExtensions, EXTENSION_LABEL } from '../olm/v1/types.ts';
import { textAt } from '../text/json.ts';
import type { Doomed, Seen } from './plan.ts';

// What is lost when an object goes, as far as its kind and metadata tell.

// The groups of custom resources that OLM makes, or lets a bundle ship.
const PLUMBING =
  /^(operators|monitoring)\.coreos\.com$|^(console|route)\.openshift\.io$|^olm\.operatorframework\.io$/;
const KEEPS_DATA = [
  'PersistentVolumeClaim',
  'PersistentVolume',
  'VolumeSnapshot',
  Namespaces.kind,
  Crds.kind,
];

export function holdsData({ kind }: Pick<Doomed, 'kind'>): boolean {
  const group = groupOf(kind);
  const isCustom = group.includes('.') && !group.endsWith('.k8s.io') && !PLUMBING.test(group);
  return isCustom || KEEPS_DATA.includes(kind.kind);
}

export const ownerKindsOf = ({ metadata }: KubeObject): string[] =>
  (metadata.ownerReferences ?? []).map(({ kind }) => kind);

export const isConfiguration = ({ kind }: Seen): boolean =>
  kind.apiVersion === 'v1' && [Secrets.kind, ConfigMaps.kind].includes(kind.kind);

// Controllers make and drop these all the time.
const PASSING = ['Pod', 'ReplicaSet', 'Endpoints', 'EndpointSlice', 'InstallPlan', 'OperatorCondition'];
// What these own is a lock, a token, a certificate or a cache, which their successor gets anew.
const OWNERS_OF_PASSING = ['Pod', 'ServiceAccount', 'Service', 'Job', 'CatalogSource', 'OperatorCondition'];
const IN_EVERY_NAMESPACE = ['kube-root-ca.crt', 'openshift-service-ca.crt'];

/** It comes and goes unaided, so nobody needs to be asked again because of it. */
export const isPassing = (seen: Seen): boolean =>
  !holdsData(seen) &&
  (PASSING.includes(seen.kind.kind) ||
    ownerKindsOf(seen.object).some((kind) => OWNERS_OF_PASSING.includes(kind)));

/** Kubernetes or OLM makes it anew for the next install, and undoes any edit to it. */
export function isGenerated(seen: Seen): boolean {
  const { name, labels = {}, annotations = {} } = seen.object.metadata;
  if (holdsData(seen)) return false;
  if (isPassing(seen)) return true;
  if (isConfiguration(seen))
    return (
      'olmcahash' in annotations ||
      'kubernetes.io/service-account.name' in annotations ||
      'openshift.io/token-secret.name' in annotations ||
      IN_EVERY_NAMESPACE.includes(name) ||
      // OLM v1's own record of what it installed.
      (ownerKindsOf(seen.object).includes(ClusterExtensions.kind) && !(EXTENSION_LABEL in labels))
    );
  if (seen.kind.kind === ServiceAccounts.kind) return false;
  const isOlms =
    'olm.owner' in labels && (!seen.kind.namespaced || ownerKindsOf(seen.object).includes(Csvs.kind));
  const isFromCsv = !seen.kind.namespaced || seen.kind.kind === Deployments.kind;
  return 'olm.permissions.hash' in labels || (isOlms && isFromCsv);
}

/** By the label that either OLM puts on what it takes from a bundle. Before OLM 0.26 only the plan tells. */
export const isLabelledAsBundled = ({ object }: Seen): boolean =>
  EXTENSION_LABEL in (object.metadata.labels ?? {}) ||
  (object.metadata.labels?.['olm.managed'] === 'true' && ownerKindsOf(object).includes(Csvs.kind));

export const isOperator = ({ kind }: Seen): boolean => [Subscriptions.kind, Csvs.kind].includes(kind.kind);

/** Operators keep their data under their instances, their workloads and their own install, not under these. */
export function mayOwnData({ kind, object }: Seen): boolean {
  if (kind.kind === Subscriptions.kind) return textAt(object, 'status', 'installedCSV') !== undefined;
  return ![InstallPlans, OperatorGroups, CatalogSources, Jobs, ConfigMaps].some(
    (other) => other.kind === kind.kind,
  );
}
