import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { hasObjects, LOADING, type Collection } from '../../kube/collection.ts';
import { queryKey } from '../../kube/collectionStore.ts';
import type { Query } from '../../kube/query.ts';
import { Snapshot, type ClusterFacts } from '../../kube/snapshot.ts';
import { useHost } from '../host.ts';
import { useVisibleNamespaces } from './namespaces.ts';

export interface Live {
  snapshot: Snapshot;
  loading: boolean;
  /** How the first query fared, which is the one that the page is about. */
  main: Collection;
  /** Set when the first query could be answered only in these namespaces. */
  onlyIn?: string[];
}

export function useCollections(): ReadonlyMap<string, Collection> {
  const { store } = useHost();
  return useSyncExternalStore(store.subscribe, store.current);
}

/** One that has lost its watch, if any has. */
export const useStaleCollection = (): Collection | undefined =>
  [...useCollections().values()].find(({ state }) => state === 'stale');

/** The same value for as long as its JSON stays the same. */
export function useStable<T>(value: T): T {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json) as T, [json]);
}

/** Watches these queries. One that is forbidden cluster-wide is asked again in each of the user's namespaces. */
export function useSnapshot(queries: Query[], { now, servedApis }: ClusterFacts = {}): Live {
  const { store } = useHost();
  const collections = useCollections();
  const isRefused = (query: Query) =>
    query.kind.namespaced && !query.namespace && collections.get(queryKey(query))?.state === 'forbidden';
  const restricted = queries.some(isRefused);
  const visible = useVisibleNamespaces(restricted);
  const narrowed = queries
    .filter(isRefused)
    .flatMap((query) => (visible.data ?? []).map((namespace) => ({ ...query, namespace })));
  const all = useStable([...queries, ...narrowed]);
  const searching = restricted && visible.isPending;
  const onlyIn = queries[0] && isRefused(queries[0]) ? visible.data : undefined;

  useEffect(() => {
    const releases = all.map((query) => store.retain(query));
    return () => releases.forEach((release) => release());
  }, [store, all]);

  return useMemo(() => {
    const read = all.map((query) => ({ query, collection: collections.get(queryKey(query)) ?? LOADING }));
    const readings = read
      .filter(({ collection }) => hasObjects(collection))
      .map(({ query, collection }) => ({ ...query, objects: [...collection.objects.values()] }));
    return {
      snapshot: new Snapshot(readings, { now, servedApis }),
      loading: searching || read.some(({ collection }) => collection.state === 'loading'),
      main: read[0]?.collection ?? LOADING,
      onlyIn,
    };
  }, [all, collections, now, servedApis, searching, onlyIn]);
}

/** While more is loading, the last complete value stays: half a picture would show false alarms. */
export function useLastComplete<T>(value: T, loading: boolean): T | undefined {
  const [kept, keep] = useState<T>();
  if (!loading && kept !== value) keep(value);
  return loading ? kept : value;
}
