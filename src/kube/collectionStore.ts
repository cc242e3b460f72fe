import { applyEvent, LOADING, type Collection } from './collection.ts';
import type { Query } from './query.ts';
import type { Watch } from './watch.ts';

interface Entry {
  collection: Collection;
  users: number;
  stop: () => void;
  closing?: ReturnType<typeof setTimeout>;
}

// Long enough that moving between pages reuses a watch.
const LINGER_MS = 20_000;
// A change after a quiet spell shows at once; those that follow it closely show together.
const QUIET_MS = 200;
const BATCH_MS = 10;

export const queryKey = ({ kind, namespace, name, labelSelector, view }: Query): string =>
  JSON.stringify([kind.apiVersion, kind.plural, namespace, name, labelSelector, view]);

/** Runs one watch per distinct query, however many readers it has. */
export class CollectionStore {
  private readonly watch: Watch;
  private readonly entries = new Map<string, Entry>();
  private readonly listeners = new Set<() => void>();
  private batch?: ReturnType<typeof setTimeout>;
  private publishedAt = 0;
  private published: ReadonlyMap<string, Collection> = new Map();

  constructor(watch: Watch) {
    this.watch = watch;
  }

  /** Every open collection by `queryKey`. The map is replaced, never changed. */
  readonly current = (): ReadonlyMap<string, Collection> => this.published;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Keeps a query's watch open until the returned function is called. */
  retain(query: Query): () => void {
    const key = queryKey(query);
    const entry = this.entries.get(key) ?? this.open(key, query);
    entry.users++;
    clearTimeout(entry.closing);
    return () => {
      if (--entry.users > 0) return;
      entry.closing = setTimeout(() => {
        entry.stop();
        this.entries.delete(key);
        this.publishSoon();
      }, LINGER_MS);
    };
  }

  close(): void {
    for (const entry of this.entries.values()) {
      clearTimeout(entry.closing);
      entry.stop();
    }
    this.entries.clear();
  }

  private open(key: string, query: Query): Entry {
    const entry: Entry = { collection: LOADING, users: 0, stop: () => undefined };
    this.entries.set(key, entry);
    entry.stop = this.watch(query, (event) => {
      entry.collection = applyEvent(entry.collection, event);
      this.publishSoon();
    });
    return entry;
  }

  private publishSoon(): void {
    this.batch ??= setTimeout(
      () => {
        this.batch = undefined;
        this.publishedAt = Date.now();
        this.published = new Map([...this.entries].map(([key, { collection }]) => [key, collection]));
        this.listeners.forEach((listener) => listener());
      },
      Date.now() - this.publishedAt > QUIET_MS ? 0 : BATCH_MS,
    );
  }
}
