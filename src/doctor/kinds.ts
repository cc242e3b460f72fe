import { namespacedKind } from '../kube/kinds.ts';
import type { KubeObject, LabelSelector } from '../kube/objects.ts';

// Kinds that only the doctor reads.

interface NetworkPolicy extends KubeObject {
  spec?: {
    podSelector?: LabelSelector;
    policyTypes?: string[];
    ingress?: { from?: object[]; ports?: { port?: number | string; endPort?: number }[] }[];
  };
}

interface Lease extends KubeObject {
  spec?: { holderIdentity?: string };
}

export const NetworkPolicies = {
  ...namespacedKind<NetworkPolicy>('networking.k8s.io/v1', 'NetworkPolicy'),
  plural: 'networkpolicies',
};
export const Leases = namespacedKind<Lease>('coordination.k8s.io/v1', 'Lease');
