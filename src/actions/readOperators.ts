import type { KubeClient } from '../kube/client.ts';
import { liveLookup } from '../kube/lookup.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { lookAtOperators } from '../observer/operators.ts';
import { readOnce } from '../observer/readOnce.ts';

export const readOperators = (
  client: KubeClient,
  namespace: string | undefined,
  more: Query[] = [],
): Promise<Snapshot> =>
  readOnce((reader) => lookAtOperators(reader, namespace, more)?.snapshot, { lookup: liveLookup(client) });
