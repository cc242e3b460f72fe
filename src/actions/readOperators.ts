import type { KubeClient } from '../kube/client';
import { servedApis } from '../kube/discovery';
import type { Query } from '../kube/query';
import { readSnapshot } from '../kube/readSnapshot';
import type { Snapshot } from '../kube/snapshot';
import { operatorQueries, podQueries } from '../olm/operators';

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
