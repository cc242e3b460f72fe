import { LOADING, type Collection } from '../kube/collection.ts';
import { queryKey, type CollectionStore } from '../kube/collectionStore.ts';
import type { Query } from '../kube/query.ts';
import type { SavedCluster } from '../saved/read.ts';
import type { Answers } from './answers.ts';
import type { Question, Reader, View } from './view.ts';

// A pod that is starting turns into one that is stuck with no event to say so.
const CLOCK_MS = 15_000;

interface Sources {
  store: CollectionStore;
  answers: Answers;
  ownNamespaces: Question<string[]>;
  saved?: SavedCluster;
}

/** One view's value, with what the view read for it. It runs again only when some of that has changed. */
export class Observation<T> {
  private collections = new Map<string, { query: Query; seen: Collection }>();
  private answers = new Map<string, { question: Question; seen: unknown }>();
  private readonly releases = new Map<string, () => void>();
  private now = Date.now();
  private readsClock = false;
  private outcome?: { value?: T; error?: Error };
  private readonly view: View<T>;
  private readonly sources: Sources;

  constructor(view: View<T>, sources: Sources) {
    this.view = view;
    this.sources = sources;
  }

  get questions(): Question[] {
    return [...this.answers.values()].map(({ question }) => question);
  }

  /** The last complete value. It opens no watch, so it may be called while rendering. */
  current(): T | undefined {
    const { value, error } = (this.outcome ??= this.run());
    if (error) throw error;
    return value;
  }

  /** Catches up with the cluster and watches what the view reads. Returns whether it ran the view. */
  update(): boolean {
    const isStale = !this.outcome || this.hasChanged();
    if (isStale) this.outcome = this.run();
    for (const [key, { query }] of this.collections)
      if (!this.releases.has(key)) this.releases.set(key, this.sources.store.retain(query));
    this.release((key) => !this.collections.has(key));
    return isStale;
  }

  release(isUnwanted: (key: string) => boolean = () => true): void {
    for (const [key, release] of this.releases) if (isUnwanted(key) && this.releases.delete(key)) release();
  }

  private hasChanged(): boolean {
    const { store, answers } = this.sources;
    return (
      (this.readsClock && Date.now() - this.now >= CLOCK_MS) ||
      [...this.collections].some(([key, { seen }]) => (store.current().get(key) ?? LOADING) !== seen) ||
      [...this.answers].some(([key, { seen }]) => answers.get(key) !== seen)
    );
  }

  private run(): { value?: T; error?: Error } {
    const { store, answers, ownNamespaces, saved } = this.sources;
    const before = { collections: this.collections, answers: this.answers };
    this.collections = new Map();
    this.answers = new Map();
    if (Date.now() - this.now >= CLOCK_MS) this.now = Date.now();
    const reader: Reader = {
      saved,
      now: () => {
        this.readsClock = true;
        return this.now;
      },
      collection: (query) => {
        const key = queryKey(query);
        const seen = store.current().get(key) ?? LOADING;
        this.collections.set(key, { query, seen });
        return seen;
      },
      answer: <Answer>(question: Question<Answer>) => {
        const seen = answers.get(question.key);
        this.answers.set(question.key, { question, seen });
        return seen as Answer | undefined;
      },
      ownNamespaces: () => reader.answer(ownNamespaces),
    };
    try {
      const value = this.view(reader);
      if (value !== undefined) return { value };
    } catch (error) {
      return { error: error as Error };
    }
    // The view stopped early. The value that stays on show keeps what it was made from.
    for (const { query } of before.collections.values()) reader.collection(query);
    for (const { question } of before.answers.values()) reader.answer(question);
    return { value: this.outcome?.value };
  }
}
