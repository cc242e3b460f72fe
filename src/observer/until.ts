import { KubeClient } from '../kube/client.ts';
import { queryKey, type CollectionStore } from '../kube/collectionStore.ts';
import type { Kind } from '../kube/kinds.ts';
import type { KubeObject } from '../kube/objects.ts';
import { pause } from '../kube/pause.ts';
import type { Query } from '../kube/query.ts';
import { INTENT_LABEL } from '../olm/intents.ts';
import { PackageManifests } from '../olm/kinds.ts';

/** Looks at the cluster through `client`. `again` asks for another look after that long, even if nothing changes. */
export type Look = (client: KubeClient, again: (ms: number) => void) => Promise<boolean>;

// A burst of changes is answered by one look.
const GAP_MS = 50;
// For what the user may get but not list, and so cannot watch.
const POLL_MS = 1000;

/** Notes what is read through it. */
class NotingClient extends KubeClient {
  readonly queries: Query[] = [];

  override async list<T extends KubeObject>(query: Query<T>): Promise<T[]> {
    const objects = await super.list(query);
    // The package server has no watch, and the waiting action itself keeps renewing its intent.
    if (query.kind.kind !== PackageManifests.kind && query.labelSelector !== INTENT_LABEL)
      this.queries.push(query);
    return objects;
  }

  override async find<T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string) {
    const object = await super.find(kind, name, namespace);
    this.queries.push({ kind, namespace, name, view: 'metadata' });
    return object;
  }
}

/**
 * Looks until `look` returns true, or the signal aborts. It looks again only when something that it has read
 * changes. Each look reads from the API server, since a watch can lag behind the caller's own writes.
 */
export async function until(
  { client, store }: { client: KubeClient; store: CollectionStore },
  signal: AbortSignal,
  look: Look,
): Promise<void> {
  const releases = new Map<string, () => void>();
  try {
    while (!signal.aborted) {
      const before = store.current();
      const noting = new NotingClient(client.transport);
      let delay = Infinity;
      if (await look(noting, (ms) => (delay = Math.min(delay, ms)))) return;
      const keys = noting.queries.map((query) => {
        const key = queryKey(query);
        if (!releases.has(key)) releases.set(key, store.retain(query));
        return key;
      });
      const isUnwatched = (key: string) => ['forbidden', 'absent'].includes(before.get(key)?.state ?? '');
      if (keys.some(isUnwatched)) delay = Math.min(delay, POLL_MS);

      const woken = new AbortController();
      const wakeOnChange = () => {
        if (keys.some((key) => store.current().get(key) !== before.get(key))) woken.abort();
      };
      const unsubscribe = store.subscribe(wakeOnChange);
      wakeOnChange();
      await pause(Math.min(delay, 2 ** 31 - 1), AbortSignal.any([signal, woken.signal]));
      unsubscribe();
      await pause(GAP_MS, signal);
    }
  } finally {
    for (const release of releases.values()) release();
  }
}
