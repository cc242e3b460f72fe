import { ClusterRoleBindings, ClusterRoles, RoleBindings, Roles, ServiceAccounts } from '../../kube/kinds.ts';
import { nameOf, type DeploymentSpec, type Manifest } from '../../kube/objects.ts';
import { ALL_NAMESPACES } from '../../olm/bundle/installModes.ts';
import { deploymentsOf } from '../../olm/classic/csv.ts';
import type { Csv, Permission } from '../../olm/types.ts';
import { distinct } from '../../text/groupBy.ts';
import type { Rbac } from '../evidence.ts';
import { beyond, rightsOf } from '../permissions.ts';
import { Authorizer, type Account } from './rbac.ts';

// What OLM makes of a cluster's RBAC when it installs a bundle.

export const RBAC_KINDS = [ClusterRoles, ClusterRoleBindings, Roles, RoleBindings];

/** Where an operator runs, and what it watches if that is known. */
export interface Placement {
  namespace: string;
  targets?: string[];
}

export const accountOf = ({ template }: DeploymentSpec): string =>
  template?.spec?.serviceAccountName || 'default';

export function accountsOf(csv: Csv, namespace: string): Account[] {
  const { permissions = [], clusterPermissions = [] } = csv.spec.install?.spec ?? {};
  return distinct([
    ...[...permissions, ...clusterPermissions].map(({ serviceAccountName }) => serviceAccountName),
    ...deploymentsOf(csv).map(({ spec }) => accountOf(spec)),
  ]).map((name) => ({ namespace, name }));
}

export const shippedRbac = (manifests: Manifest[], namespace: string): Manifest[] =>
  manifests
    .filter((manifest) => RBAC_KINDS.some(({ kind }) => kind === manifest.kind))
    .map((manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace } }));

/** Later objects replace earlier ones of their name. */
export const including = (rbac: Rbac, objects: Manifest[]): Rbac => ({
  ...rbac,
  objects: [...rbac.objects, ...objects],
});

/** What OLM made for a CSV goes when that CSV does. */
export const withoutGrantsOf = (rbac: Rbac, csv: Csv): Rbac => ({
  ...rbac,
  objects: rbac.objects.filter(
    ({ metadata: { labels, ownerReferences } }) =>
      labels?.['olm.owner'] !== nameOf(csv) && !ownerReferences?.some(({ uid }) => uid === csv.metadata.uid),
  ),
});

const VIEW_NAMESPACES = { apiGroups: [''], resources: ['namespaces'], verbs: ['get', 'list', 'watch'] };

/** With the roles and bindings that OLM makes from a CSV's `permissions` and `clusterPermissions`. */
export function withGrantsOf(rbac: Rbac, csv: Csv, { namespace, targets = [] }: Placement): Rbac {
  const { permissions = [], clusterPermissions = [] } = csv.spec.install?.spec ?? {};
  const grants = (all: Permission[], field: string, where?: string) =>
    all.flatMap(({ serviceAccountName, rules }, index): Manifest[] => {
      const [role, binding] = where ? [Roles, RoleBindings] : [ClusterRoles, ClusterRoleBindings];
      // OLM's own name is a hash. This one is shown to the user, and can be no real object's.
      const name = `from ${nameOf(csv)}/${field}[${index}]`;
      const header = { apiVersion: role.apiVersion, metadata: { name, namespace: where } };
      const subjects = [{ kind: ServiceAccounts.kind, name: serviceAccountName, namespace }];
      return [
        { ...header, kind: role.kind, rules },
        { ...header, kind: binding.kind, roleRef: { kind: role.kind, name }, subjects },
      ];
    });
  const places = distinct([namespace, ...targets]).filter((place) => place !== ALL_NAMESPACES);
  const granted = including(rbac, [
    ...grants(clusterPermissions, 'clusterPermissions'),
    ...places.flatMap((place) => grants(permissions, 'permissions', place)),
  ]);
  if (!targets.includes(ALL_NAMESPACES)) return granted;

  // OLM promotes all namespaced rules, with one of its own, unless they are held across the cluster already.
  const authorizer = new Authorizer(granted);
  const isMet = permissions.every(
    ({ serviceAccountName: name, rules = [] }) =>
      beyond(rightsOf(rules, true), authorizer.rightsOf([{ namespace, name }])).length === 0,
  );
  const promoted = permissions.map((own) => ({ ...own, rules: [...(own.rules ?? []), VIEW_NAMESPACES] }));
  return isMet ? granted : including(granted, grants(promoted, 'permissions'));
}
