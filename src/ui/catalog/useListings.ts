import { useQuery } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import { isForThisCluster, listingsOf, originOf, ranking, type Listing } from '../../catalog/listings.ts';
import type { PackageSummary } from '../../catalog/summary.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Nodes } from '../../kube/kinds.ts';
import { ignoring } from '../../kube/transport.ts';
import { sourceKey } from '../../model/source.ts';
import { SOURCE_QUERIES, sourceObjects } from '../../olm/sources.ts';
import { groupBy } from '../../text/groupBy.ts';
import { useSnapshot, useStable } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';
import { useInstalls } from './useInstalls.ts';

const NODE_LABELS = { arch: 'kubernetes.io/arch', os: 'kubernetes.io/os' };
const NO_NODES: string[] = [];

/** Asks for one node of each architecture and system that it has not seen yet, as there may be thousands. */
async function nodePlatforms(client: KubeClient): Promise<string[]> {
  const found = Object.entries(NODE_LABELS).map(async ([part, label]) => {
    const seen: string[] = [];
    for (;;) {
      const labelSelector = seen.length > 0 ? `${label},${label} notin (${seen.join()})` : label;
      const list = await client
        .listWithVersion({ kind: Nodes, labelSelector, view: 'metadata' }, { limit: '1' })
        .catch(ignoring(403));
      const value = list?.items[0]?.metadata.labels?.[label];
      if (value === undefined || seen.includes(value)) return seen.map((name) => `${part}.${name}`);
      seen.push(value);
    }
  });
  return (await Promise.all(found)).flat();
}

export function useListings(packages: PackageSummary[], showsAll: boolean) {
  const { client, activeNamespace } = useHost();
  const { data: ofNodes = NO_NODES } = useQuery({
    queryKey: ['node platforms'],
    queryFn: async () => {
      const platforms = await nodePlatforms(client);
      return platforms.length > 0 ? platforms : NO_NODES;
    },
    staleTime: Infinity,
  });
  const { snapshot } = useSnapshot(SOURCE_QUERIES);
  const installs = useInstalls(activeNamespace);
  const byPackage = useMemo(() => groupBy(installs, ({ packageName }) => packageName ?? []), [installs]);
  const priorities = useStable(
    Object.fromEntries(
      sourceObjects(snapshot).flatMap((source) =>
        source.spec.priority ? [[sourceKey(source.metadata), source.spec.priority]] : [],
      ),
    ),
  );
  const origins = useStable(
    installs.map(({ id, ...install }) => originOf({ olm: id.olm, ...install })).sort(),
  );

  // Only where there is a choice may an install or a priority rebuild the listings, and with them the search index.
  const hasChoices = useMemo(
    () => new Set(packages.map(({ name }) => name)).size < packages.length,
    [packages],
  );
  const rank = useMemo(
    () => (hasChoices ? ranking(origins, priorities) : undefined),
    [hasChoices, origins, priorities],
  );
  const { listings, hidden } = useMemo(() => {
    const fitting = packages.filter((summary) => isForThisCluster(summary, ofNodes));
    const names = (all: PackageSummary[]) => new Set(all.map(({ name }) => name)).size;
    return {
      listings: listingsOf(showsAll ? packages : fitting, rank ?? (() => 0)),
      hidden: names(packages) - names(fitting),
    };
  }, [packages, ofNodes, showsAll, rank]);
  return {
    listings,
    hidden,
    isInstalled: useCallback(({ name }: Listing) => byPackage.has(name), [byPackage]),
    installsOf: ({ name }: Listing) => byPackage.get(name),
  };
}
