import type { KubeClient } from '../kube/client.ts';
import { CollectionStore } from '../kube/collectionStore.ts';
import { liveLookup } from '../kube/lookup.ts';
import type { Watch } from '../kube/watch.ts';
import type { SavedCluster } from '../saved/read.ts';
import { Answers } from './answers.ts';
import { visibleNamespaces } from './namespaces.ts';
import { Observation } from './observation.ts';
import type { Question, View } from './view.ts';

const TICK_MS = 2000;
const NAMESPACES_MS = 120_000;

interface Options {
  /** While nobody looks, as in a hidden tab, answers are not refreshed. */
  isIdle?: () => boolean;
  /** Observes this file in place of the cluster. */
  saved?: SavedCluster;
}

export interface Observed<T> {
  current: () => T | undefined;
  subscribe: (listener: () => void) => () => void;
}

/** The live state of one cluster. Its views share their watches and their answers. */
export class Observer {
  readonly client: KubeClient;
  readonly store: CollectionStore;
  private readonly options: Options;
  private readonly answers: Answers;
  private readonly active = new Map<Observation<unknown>, Set<() => void>>();
  private readonly kept = new Set<string>();
  private timer?: ReturnType<typeof setInterval>;

  constructor(client: KubeClient, watch: Watch, options: Options = {}) {
    this.client = client;
    this.store = new CollectionStore(watch);
    this.options = options;
    this.answers = new Answers(() => options.saved?.lookup ?? liveLookup(client), this.update);
    this.store.subscribe(this.update);
  }

  /** Follows a view for as long as it has a subscriber. `knownNamespaces` are for a user who may not list any. */
  observe<T>(view: View<T>, knownNamespaces: string[] = []): Observed<T> {
    const { client, store, answers, active } = this;
    const ownNamespaces: Question<string[]> = {
      key: `namespaces ${knownNamespaces.join()}`,
      read: () => visibleNamespaces(client, knownNamespaces),
      maxAgeMs: () => NAMESPACES_MS,
      otherwise: [],
    };
    // It takes a request for each namespace, and nearly every page of such a user needs it.
    this.kept.add(ownNamespaces.key);
    const observation = new Observation(view, { store, answers, ownNamespaces, saved: this.options.saved });
    const listeners = new Set<() => void>();
    return {
      current: () => observation.current(),
      subscribe: (listener) => {
        active.set(observation, listeners.add(listener));
        this.timer ??= setInterval(this.tick, TICK_MS);
        this.update();
        return () => {
          listeners.delete(listener);
          if (listeners.size === 0 && active.delete(observation)) observation.release();
        };
      },
    };
  }

  close(): void {
    for (const observation of this.active.keys()) observation.release();
    this.active.clear();
    this.tick();
    this.store.close();
  }

  private readonly update = (): void => {
    const { isIdle, saved } = this.options;
    for (const [observation, listeners] of this.active) {
      if (observation.update()) listeners.forEach((listener) => listener());
      this.answers.load(observation.questions, !saved && !isIdle?.());
    }
  };

  /** Answers are forgotten only here, so that the next page finds those of the last. */
  private readonly tick = (): void => {
    this.update();
    const asked = [...this.active.keys()].flatMap(({ questions }) => questions.map(({ key }) => key));
    this.answers.keepOnly(new Set([...this.kept, ...asked]));
    if (this.active.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  };
}
