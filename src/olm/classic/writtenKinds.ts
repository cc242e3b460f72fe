import {
  ClusterRoleBindings,
  ClusterRoles,
  ConfigMaps,
  RoleBindings,
  Roles,
  Secrets,
  ServiceAccounts,
  Services,
  type Kind,
} from '../../kube/kinds.ts';
import { Csvs, Subscriptions } from '../kinds.ts';

const BY_NAME = new Map<string, Kind>([
  ...[
    ...[Csvs, Subscriptions, ClusterRoles, ClusterRoleBindings, Roles, RoleBindings],
    ...[ServiceAccounts, Services, ConfigMaps, Secrets],
  ].map((kind) => [kind.kind, kind] as const),
  // A plan's name for a Secret that a bundle ships.
  ['BundleSecret', Secrets],
]);

/** OLM writes these kinds in a version of its own choice, whatever `apiVersion` the bundle gives. */
export const fixedKindOf = ({ kind }: { kind: string }): Kind | undefined => BY_NAME.get(kind);
