import type { KubeClient } from './client.ts';
import type { Query } from './query.ts';
import { Snapshot, type ClusterFacts, type Reading } from './snapshot.ts';
import { ignoring } from './transport.ts';

/** Reads once. A query that is refused, or whose API is absent, leaves its kind unseen. */
export async function readSnapshot(
  client: KubeClient,
  queries: Query[],
  facts?: ClusterFacts,
  base?: Snapshot,
): Promise<Snapshot> {
  const readings = await Promise.all(
    queries.map(async (query): Promise<Reading[]> => {
      const objects = await client.list(query).catch(ignoring(403, 404));
      return objects ? [{ ...query, objects }] : [];
    }),
  );
  return new Snapshot(readings.flat(), facts, base);
}
