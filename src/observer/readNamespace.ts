import type { KubeClient } from '../kube/client.ts';
import { readSnapshot } from '../kube/readSnapshot.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { csvsQuery } from '../olm/classic/operators.ts';
import { InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';

/** OLM's own objects in one namespace, as they are now. */
export const readNamespace = (client: KubeClient, namespace: string): Promise<Snapshot> =>
  readSnapshot(client, [
    csvsQuery(namespace),
    ...[Subscriptions, InstallPlans, OperatorGroups].map((kind) => ({ kind, namespace })),
  ]);
