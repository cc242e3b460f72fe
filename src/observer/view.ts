import { hasObjects, LOADING, type Collection } from '../kube/collection.ts';
import type { Lookup } from '../kube/lookup.ts';
import type { Query } from '../kube/query.ts';
import { Snapshot, type ClusterFacts } from '../kube/snapshot.ts';
import type { SavedCluster } from '../saved/read.ts';

/** Something that cannot be watched, and so is asked again as its answer ages. */
export interface Question<T = unknown> {
  key: string;
  read: (lookup: Lookup) => Promise<T>;
  maxAgeMs(answer: T): number;
  /** What a live view is told while `read` fails. A command fails instead. */
  otherwise: T;
  /** Questions of one lane take turns. */
  lane?: 'routine' | 'urgent';
}

/** All that a view knows of a cluster. What has not arrived is fetched, and then the view runs again. */
export interface Reader {
  now: () => number;
  collection: (query: Query) => Collection;
  answer: <T>(question: Question<T>) => T | undefined;
  /** Where to look for a user who may not list across the cluster. */
  ownNamespaces: () => string[] | undefined;
  /** A file holds all that there is to see. */
  saved?: SavedCluster;
}

/** Derives a value from a cluster, with no I/O. Undefined while half a picture would show false alarms. */
export type View<T> = (reader: Reader) => T | undefined;

export interface Live {
  snapshot: Snapshot;
  loading: boolean;
  /** How the first query fared, which is the one that the page is about. */
  main: Collection;
  /** Set when the first query could be answered only in these namespaces. */
  onlyIn?: string[];
}

/** A query that is forbidden cluster-wide is asked again in each of the user's namespaces. */
export function look(reader: Reader, queries: Query[], facts?: ClusterFacts): Live {
  const refused = queries.filter(
    (query) => query.kind.namespaced && !query.namespace && reader.collection(query).state === 'forbidden',
  );
  const own = refused.length > 0 ? reader.ownNamespaces() : [];
  const narrowed = refused.flatMap((query) => (own ?? []).map((namespace) => ({ ...query, namespace })));
  const read = [...queries, ...narrowed].map((query) => ({ query, collection: reader.collection(query) }));
  const readings = read
    .filter(({ collection }) => hasObjects(collection))
    .map(({ query, collection }) => ({ ...query, objects: [...collection.objects.values()] }));
  return {
    snapshot: new Snapshot(readings, facts),
    loading: !own || read.some(({ collection }) => collection.state === 'loading'),
    main: read[0]?.collection ?? LOADING,
    onlyIn: refused.length > 0 && refused[0] === queries[0] ? own : undefined,
  };
}
