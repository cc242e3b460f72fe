import { useQuery } from '@tanstack/react-query';
import { useCallback, useMemo } from 'react';
import type { KubeClient } from '../../kube/client.ts';
import { Nodes } from '../../kube/kinds.ts';
import { ignoring } from '../../kube/transport.ts';
import type { PackageSummary } from '../../olm/catalogSummary.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { isForThisCluster, listingsOf, type Listing } from '../../olm/listings.ts';
import { subscribedPackage, subscriptionsQuery } from '../../olm/operators.ts';
import { catalogKey, packageKey } from '../../olm/packages.ts';
import { SOURCE_QUERIES, sourceKey, sourceObjects } from '../../olm/sources.ts';
import { ClusterExtensions, isV1, packageOfExtension, V1_NAMESPACE } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { useSnapshot, useStable } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';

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

function isAmong(keys: string[]): (offer: PackageSummary) => boolean {
  const among = new Set(keys);
  return (offer) => among.has(isV1(offer) ? `${V1_NAMESPACE}/${offer.name}` : packageKey(offer));
}

/** Each package once, by the offer that is installed, else by classic OLM's, else by the catalog of highest priority. */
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
  const { snapshot } = useSnapshot([
    subscriptionsQuery(activeNamespace),
    { kind: ClusterExtensions },
    ...SOURCE_QUERIES,
  ]);
  // Whether each has got as far as a version.
  const installs = useStable([
    ...snapshot
      .list(Subscriptions)
      .map((found) => [packageKey(subscribedPackage(found)), Boolean(found.status?.installedCSV)] as const),
    ...snapshot
      .list(ClusterExtensions)
      .map(
        (found) => [`${V1_NAMESPACE}/${packageOfExtension(found)}`, Boolean(found.status?.install)] as const,
      ),
  ]);
  const priorities = useStable(
    Object.fromEntries(
      sourceObjects(snapshot).flatMap((source) =>
        source.spec.priority ? [[sourceKey(source), source.spec.priority]] : [],
      ),
    ),
  );
  const askedFor = useStable(installs.map(([key]) => key));
  const isInstalledFrom = useMemo(() => isAmong(askedFor), [askedFor]);
  const hasArrivedFrom = useMemo(
    () => isAmong(installs.flatMap(([key, arrived]) => (arrived ? key : []))),
    [installs],
  );

  // Only where there is a choice may an install or a priority rebuild the listings, and with them the search index.
  const hasChoices = useMemo(
    () => new Set(packages.map(({ name }) => name)).size < packages.length,
    [packages],
  );
  const rank = useMemo(
    () =>
      hasChoices
        ? (offer: PackageSummary) =>
            Number(isInstalledFrom(offer)) * 2 ** 34 +
            Number(!isV1(offer)) * 2 ** 33 +
            (priorities[catalogKey(offer)] ?? 0)
        : undefined,
    [hasChoices, isInstalledFrom, priorities],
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
    isInstalled: useCallback(({ offers }: Listing) => offers.some(isInstalledFrom), [isInstalledFrom]),
    badgeOf: ({ offers }: Listing) =>
      offers.some(hasArrivedFrom)
        ? t('Installed')
        : offers.some(isInstalledFrom)
          ? t('Installing')
          : undefined,
  };
}
