import { clusterKind } from '../../kube/kinds.ts';
import type { Conditioned, KubeObject } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { fieldOf, textAt } from '../../text/json.ts';
import type { Feature } from '../bundle/features.ts';

// OpenShift's own kinds. Each is absent elsewhere, and then so is the feature that reads it.

/** The name of each of its cluster-wide settings. */
export const CLUSTER = 'cluster';

export interface ConsoleConfig extends KubeObject {
  spec?: { plugins?: string[] };
}

export interface OperatorHubConfig extends KubeObject {
  spec?: { disableAllDefaultSources?: boolean; sources?: { name: string; disabled?: boolean }[] };
  status?: { sources?: { name: string; disabled?: boolean }[] };
}

const CONFIG = 'config.openshift.io/v1';
const OPERATOR = 'operator.openshift.io/v1';

export const Consoles = clusterKind<ConsoleConfig>(OPERATOR, 'Console');
export const CloudCredentials = clusterKind(OPERATOR, 'CloudCredential');
export const Infrastructures = clusterKind(CONFIG, 'Infrastructure');
export const Authentications = clusterKind(CONFIG, 'Authentication');
export const OperatorHubs = clusterKind<OperatorHubConfig>(CONFIG, 'OperatorHub');
export const ClusterOperators = clusterKind<Conditioned>(CONFIG, 'ClusterOperator');
export const ClusterVersions = clusterKind(CONFIG, 'ClusterVersion');

export const CONSOLE_QUERY = { kind: Consoles, name: CLUSTER };

export const MARKETPLACE = 'openshift-marketplace';

const CLOUDS = [
  { cloud: 'AWS', feature: 'token-auth-aws', variables: ['ROLEARN'] },
  {
    cloud: 'Azure',
    feature: 'token-auth-azure',
    variables: ['CLIENTID', 'TENANTID', 'SUBSCRIPTIONID', 'RESOURCEGROUP'],
  },
  {
    cloud: 'GCP',
    feature: 'token-auth-gcp',
    variables: ['PROJECT_NUMBER', 'POOL_ID', 'PROVIDER_ID', 'SERVICE_ACCOUNT_EMAIL'],
  },
] as const;

export type TokenAuth = (typeof CLOUDS)[number];

/** Set where the cluster logs in to its cloud with short-lived tokens, and the bundle can do so too. */
export function tokenAuthFor(features: Feature[], snapshot: Snapshot): TokenAuth | undefined {
  const usesTokens =
    textAt(snapshot.get(CloudCredentials, CLUSTER), 'spec', 'credentialsMode') === 'Manual' &&
    textAt(snapshot.get(Authentications, CLUSTER), 'spec', 'serviceAccountIssuer');
  const status = fieldOf(snapshot.get(Infrastructures, CLUSTER), 'status');
  const platform = textAt(status, 'platformStatus', 'type') ?? textAt(status, 'platform');
  return usesTokens
    ? CLOUDS.find(({ cloud, feature }) => cloud === platform && features.includes(feature))
    : undefined;
}
