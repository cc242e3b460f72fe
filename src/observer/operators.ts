import { LOADING } from '../kube/collection.ts';
import { Crds } from '../kube/kinds.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { operatorQueries, podQueries } from '../olm/classic/operators.ts';
import { neededApis, servedId } from '../olm/classic/status/apis.ts';
import { Csvs } from '../olm/kinds.ts';
import { look, type Live, type Question, type Reader } from './view.ts';

const DISCOVERY_MS = { watched: 120_000, unwatched: 15_000, waiting: 2000 };

/** Queries that depend on what the first ones found. */
export type MoreQueries = (base: Snapshot) => Query[];

/** Everything that the progress of these operators depends on. Undefined until all of it has arrived. */
export function lookAtOperators(
  reader: Reader,
  namespace: string | undefined,
  also: Query[],
  more?: MoreQueries,
): Live | undefined {
  if (reader.saved)
    return { snapshot: reader.saved.snapshot, loading: false, main: { ...LOADING, state: 'live' } };
  const queries = [...operatorQueries(namespace), ...also];
  const { snapshot: base, loading } = look(reader, queries);
  if (loading) return undefined;
  const served = reader.answer(discovery(base));
  const live = look(reader, [...queries, ...podQueries(base, namespace), ...(more?.(base) ?? [])], {
    now: reader.now(),
    servedApis: served ?? undefined,
  });
  return live.loading || served === undefined ? undefined : live;
}

/** Discovery cannot be watched, so it is another question whenever a CSV's phase or one of its CRDs changes. */
function discovery(snapshot: Snapshot): Question<ReadonlySet<string> | null> {
  const csvs = snapshot.list(Csvs);
  const needed = csvs.flatMap(neededApis);
  const revision = [
    csvs.filter(({ status }) => status?.phase === 'Succeeded').map(({ metadata }) => metadata.uid),
    needed.map(({ name }) => snapshot.get(Crds, name)?.metadata.resourceVersion),
  ];
  // No CRD tells when an aggregated API stops answering.
  const settled = snapshot.sees(Crds) && !needed.some(({ group }) => group) ? 'watched' : 'unwatched';
  return {
    key: `discovery ${revision.join()}`,
    read: (lookup) => lookup.servedApis(),
    maxAgeMs: (served) =>
      !served || needed.every((api) => served.has(servedId(api)))
        ? DISCOVERY_MS[settled]
        : DISCOVERY_MS.waiting,
    otherwise: null,
  };
}
