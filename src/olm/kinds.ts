import { ApiServices, namespacedKind } from '../kube/kinds.ts';
import type { Manifest } from '../kube/objects.ts';
import type {
  CatalogSource,
  Csv,
  InstallPlan,
  OperatorGroup,
  PackageManifest,
  Subscription,
} from './types.ts';

const V1ALPHA1 = 'operators.coreos.com/v1alpha1';

export const Subscriptions = namespacedKind<Subscription>(V1ALPHA1, 'Subscription');
export const InstallPlans = namespacedKind<InstallPlan>(V1ALPHA1, 'InstallPlan');
export const Csvs = namespacedKind<Csv>(V1ALPHA1, 'ClusterServiceVersion');
export const CatalogSources = namespacedKind<CatalogSource>(V1ALPHA1, 'CatalogSource');
export const OperatorGroups = namespacedKind<OperatorGroup>('operators.coreos.com/v1', 'OperatorGroup');
export const PackageManifests = namespacedKind<PackageManifest>(
  'packages.operators.coreos.com/v1',
  'PackageManifest',
);
export const OperatorConditions = namespacedKind<Manifest>('operators.coreos.com/v2', 'OperatorCondition');

/** The APIService of OLM's package server. */
export const PACKAGE_API = 'v1.packages.operators.coreos.com';

export const PACKAGE_API_QUERY = { kind: ApiServices, name: PACKAGE_API };
