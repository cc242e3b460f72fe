import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { servedApis } from '../../kube/discovery.ts';
import { Crds } from '../../kube/kinds.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { Csvs } from '../../olm/kinds.ts';
import { operatorQueries, podQueries } from '../../olm/operators.ts';
import { neededApis, servedId } from '../../olm/status/apis.ts';
import { useHost } from '../host.ts';
import { useLastComplete, useSnapshot, type Live } from './useSnapshot.ts';

const CLOCK_MS = 15_000;
const DISCOVERY_MS = { settled: 15_000, waiting: 2000 };

/** Everything that the status of these operators depends on. Undefined until all of it has arrived. */
export function useOperatorSnapshot(
  namespace?: string,
  also: Query[] = [],
  more: (base: Snapshot) => Query[] = () => [],
): Live | undefined {
  const queries = [...operatorQueries(namespace), ...also];
  const base = useSnapshot(queries);
  const served = useServedApis(base);
  const now = useClock();
  const dependent = base.loading ? [] : [...podQueries(base.snapshot, namespace), ...more(base.snapshot)];
  const live = useSnapshot([...queries, ...dependent], { now, servedApis: served.data });
  return useLastComplete(live, live.loading || served.isLoading || served.isPlaceholderData);
}

const toSet = (apis: string[] | null) => (apis ? new Set(apis) : undefined);

/** Discovery cannot be watched, so it is read again when a CSV's phase or one of its CRDs changes. */
function useServedApis({ snapshot, loading }: Live) {
  const { client } = useHost();
  const csvs = snapshot.list(Csvs);
  const needed = csvs.flatMap(neededApis);
  const revision = [
    csvs.filter(({ status }) => status?.phase === 'Succeeded').map(({ metadata }) => metadata.uid),
    needed.map(({ name }) => snapshot.get(Crds, name)?.metadata.resourceVersion),
  ].join();
  return useQuery({
    queryKey: ['served APIs', revision],
    queryFn: () => servedApis(client),
    select: toSet,
    enabled: !loading,
    gcTime: 0,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => {
      const served = toSet(state.data ?? null);
      return !served || needed.every((api) => served.has(servedId(api)))
        ? DISCOVERY_MS.settled
        : DISCOVERY_MS.waiting;
    },
  });
}

function useClock(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}
