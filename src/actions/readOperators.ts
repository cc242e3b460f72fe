import type { KubeClient } from '../kube/client.ts';
import { servedApis } from '../kube/discovery.ts';
import type { Query } from '../kube/query.ts';
import { readSnapshot } from '../kube/readSnapshot.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { operatorQueries, podQueries } from '../olm/operators.ts';

export async function readOperators(
  client: KubeClient,
  namespace: string | undefined,
  more: Query[] = [],
): Promise<Snapshot> {
  const [base, served] = await Promise.all([
    readSnapshot(client, [...operatorQueries(namespace), ...more]),
    servedApis(client),
  ]);
  return readSnapshot(
    client,
    podQueries(base, namespace),
    { servedApis: served ? new Set(served) : undefined },
    base,
  );
}
