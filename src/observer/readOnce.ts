import pLimit from 'p-limit';
import { applyEvent, LOADING, type Collection } from '../kube/collection.ts';
import { queryKey } from '../kube/collectionStore.ts';
import type { Lookup } from '../kube/lookup.ts';
import type { Query } from '../kube/query.ts';
import { ApiError, hasCode } from '../kube/transport.ts';
import type { SavedCluster } from '../saved/read.ts';
import type { Reader, View } from './view.ts';

const AT_ONCE = 24;

interface Source {
  lookup: Lookup;
  /** Where to look if a query is forbidden cluster-wide. */
  namespace?: string;
  saved?: SavedCluster;
}

/** Runs a view until all that it asks for has been read, each thing once. */
export async function readOnce<T>(view: View<T>, { lookup, namespace, saved }: Source): Promise<T> {
  const now = Date.now();
  const known = new Map<string, unknown>();
  const open = new Map<string, () => Promise<unknown>>();
  function ask<Answer>(key: string, read: () => Promise<Answer>) {
    if (!known.has(key)) open.set(key, read);
    return known.get(key) as Answer | undefined;
  }
  const reader: Reader = {
    saved,
    now: () => now,
    collection: (query) => ask(queryKey(query), () => list(lookup, query)) ?? LOADING,
    answer: ({ key, read }) => ask(key, () => read(lookup)),
    ownNamespaces: () => (namespace ? [namespace] : []),
  };
  const limit = pLimit(AT_ONCE);
  for (;;) {
    const value = view(reader);
    if (open.size === 0) return value as T;
    await Promise.all([...open].map(async ([key, read]) => known.set(key, await limit(read))));
    open.clear();
  }
}

async function list(lookup: Lookup, query: Query): Promise<Collection> {
  try {
    return applyEvent(LOADING, { type: 'listed', objects: await lookup.list(query) });
  } catch (error) {
    if (!(error instanceof ApiError && hasCode(error, 403, 404))) throw error;
    return applyEvent(LOADING, { type: 'failed', code: error.code, message: error.message });
  }
}
