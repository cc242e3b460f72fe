import * as kinds from '../../../src/kube/kinds.ts';
import { clusterKind, groupOf, namespacedKind, type Kind } from '../../../src/kube/kinds.ts';
import type { Crd } from '../../../src/kube/objects.ts';
import { PackageManifests } from '../../../src/olm/kinds.ts';

/** One version of one API. */
export interface Resource extends Kind {
  hasStatus?: boolean;
  crd?: Crd;
}

export const ReplicaSets = namespacedKind('apps/v1', 'ReplicaSet');
export const Claims = namespacedKind('v1', 'PersistentVolumeClaim');

const WITH_STATUS = [
  ...[kinds.Namespaces, kinds.Pods, kinds.Services, kinds.Nodes, Claims],
  ...[kinds.Deployments, ReplicaSets, namespacedKind('apps/v1', 'StatefulSet'), kinds.Jobs],
  ...[kinds.Crds, kinds.ApiServices],
];

export const BUILT_IN: Resource[] = [
  ...WITH_STATUS.map((kind) => ({ ...kind, hasStatus: true })),
  ...[kinds.ConfigMaps, kinds.Secrets, kinds.ServiceAccounts, kinds.Events],
  ...[kinds.Roles, kinds.RoleBindings, kinds.ClusterRoles, kinds.ClusterRoleBindings],
  ...kinds.WEBHOOK_KINDS,
  namespacedKind('v1', 'ResourceQuota'),
  namespacedKind('coordination.k8s.io/v1', 'Lease'),
  { ...clusterKind('scheduling.k8s.io/v1', 'PriorityClass'), plural: 'priorityclasses' },
  PackageManifests,
];

export const resourcesOf = (crd: Crd): Resource[] =>
  crd.spec.versions
    .filter(({ served }) => served)
    .map(({ name, subresources }) => ({
      ...kinds.kindDefinedBy(crd, name),
      hasStatus: Boolean(subresources?.status),
      crd,
    }));

const verbsOf = ({ kind }: Resource) =>
  kind === PackageManifests.kind
    ? ['get', 'list']
    : ['create', 'delete', 'get', 'list', 'patch', 'update', 'watch'];

export const resourceList = (groupVersion: string, resources: Resource[]) => ({
  kind: 'APIResourceList',
  groupVersion,
  resources: resources.map((resource) => {
    const { plural: name, kind, namespaced } = resource;
    return { name, kind, namespaced, verbs: verbsOf(resource) };
  }),
});

export const aggregatedDiscovery = (resources: Resource[]) => ({
  kind: 'APIGroupDiscoveryList',
  items: [...Map.groupBy(resources, groupOf)].map(([name, inGroup]) => ({
    metadata: name ? { name } : {},
    versions: [...Map.groupBy(inGroup, ({ apiVersion }) => apiVersion)].map(([apiVersion, inVersion]) => ({
      version: apiVersion.split('/').at(-1),
      freshness: 'Current',
      resources: inVersion.map((resource) => ({
        resource: resource.plural,
        responseKind: { kind: resource.kind },
        scope: resource.namespaced ? 'Namespaced' : 'Cluster',
        verbs: verbsOf(resource),
      })),
    })),
  })),
});
