import { useCallback, useMemo, useState, useSyncExternalStore } from 'react';
import type { Collection } from '../../kube/collection.ts';
import type { Query } from '../../kube/query.ts';
import { look, type Live, type Reader } from '../../observer/view.ts';
import { useHost } from '../host.ts';

/** The same value for as long as its JSON stays the same. */
export function useStable<T>(value: T): T {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json) as T, [json]);
}

/** Follows a view of the host's cluster. Another function starts anew, so keep it stable. */
export function useView<T>(view: (reader: Reader) => T): T {
  const { observer, knownNamespaces } = useHost();
  const known = useStable(knownNamespaces);
  const { subscribe, current } = useMemo(() => observer.observe(view, known), [observer, view, known]);
  return useSyncExternalStore(subscribe, current) as T;
}

export function useSnapshot(queries: Query[]): Live {
  const stable = useStable(queries);
  return useView(useCallback((reader) => look(reader, stable), [stable]));
}

/** One that has lost its watch, if any has. */
export function useStaleCollection(): Collection | undefined {
  const { store } = useHost();
  return useSyncExternalStore(store.subscribe, () =>
    [...store.current().values()].find(({ state }) => state === 'stale'),
  );
}

/** While more is loading, the last complete value stays: half a picture would show false alarms. */
export function useLastComplete<T>(value: T, loading: boolean): T | undefined {
  const [kept, keep] = useState<T>();
  if (!loading && kept !== value) keep(value);
  return loading ? kept : value;
}
