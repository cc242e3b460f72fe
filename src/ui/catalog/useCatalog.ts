import { useQuery } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import type { Listing } from '../../catalog/listings.ts';
import { SETTLING_MS } from '../../catalog/reader.ts';
import { CatalogSearch } from '../../catalog/search.ts';
import { SOURCE_QUERIES, sourceObjects } from '../../olm/sources.ts';
import { whereAllowed } from '../cluster/namespaces.ts';
import { useSnapshot } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';
import { useIsChanging } from './useIsChanging.ts';

// The package server lags behind a changed CatalogSource, so the catalog is read often for a while.
const REFRESH_MS = { settled: 60_000, changing: 3000, partial: 300 };
const COSTLY_SLOWDOWN = 10;
const INDEXED_PER_TASK = 150;

export function useCatalog() {
  const host = useHost();
  const changing = useSourcesChanging();
  return useQuery({
    queryKey: ['catalog', host.activeNamespace, host.knownNamespaces],
    queryFn: () => whereAllowed(host, host.activeNamespace, host.catalogs.list),
    refetchInterval: ({ state }) => {
      const { packages = [], costly = false, partial = false } = state.data?.result ?? {};
      if (partial) return REFRESH_MS.partial;
      if (packages.length === 0) return REFRESH_MS.changing;
      return (changing ? REFRESH_MS.changing : REFRESH_MS.settled) * (costly ? COSTLY_SLOWDOWN : 1);
    },
    refetchOnWindowFocus: ({ state }) => !state.data?.result.costly,
  });
}

function useSourcesChanging(): boolean {
  const { snapshot, loading } = useSnapshot(SOURCE_QUERIES);
  const revision = loading
    ? undefined
    : sourceObjects(snapshot)
        .map(({ metadata }) => metadata.resourceVersion)
        .join();
  return useIsChanging(revision, SETTLING_MS);
}

/** The index is built in short tasks after the first paint. */
export function useSearch(packages: Listing[]): CatalogSearch<Listing> {
  const search = useMemo(() => new CatalogSearch(packages), [packages]);
  useEffect(() => {
    let timer = setTimeout(function index() {
      // The first search is several times slower than the rest, so it should not be the user's.
      timer = setTimeout(search.prepare(INDEXED_PER_TASK) ? index : () => search.search('c'));
    }, 50);
    return () => clearTimeout(timer);
  }, [search]);
  return search;
}
