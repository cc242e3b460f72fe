import type { KubeClient } from '../../kube/client.ts';
import { COPIED_FROM } from '../../olm/classic/csv.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';

export type NamespaceState = Awaited<ReturnType<typeof readNamespace>>;

/** Read afresh for each round: a cache that lags behind the stand-in's own writes would double its plans. */
export async function readNamespace(client: KubeClient, namespace: string) {
  const [subscriptions, plans, csvs, groups] = await Promise.all([
    client.list({ kind: Subscriptions, namespace }),
    client.list({ kind: InstallPlans, namespace }),
    client.list({ kind: Csvs, namespace, labelSelector: `!${COPIED_FROM}` }),
    client.list({ kind: OperatorGroups, namespace }),
  ]);
  return { namespace, subscriptions, plans, csvs, groups };
}
