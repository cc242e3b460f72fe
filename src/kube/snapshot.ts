import { groupBy } from '../text/groupBy.ts';
import { groupOf, type Kind } from './kinds.ts';
import { keyOf, nameOf, namespaceOf, type KubeObject } from './objects.ts';

/** The objects of one kind that could be read in one namespace, or everywhere if there is none. */
export interface Reading {
  kind: Pick<Kind, 'apiVersion' | 'kind'>;
  namespace?: string;
  /** Set when only one object was asked for, which says nothing of the others. */
  name?: string;
  objects: KubeObject[];
}

export interface ClusterFacts {
  now?: number;
  /** From discovery, as `plural.group/version`. */
  servedApis?: ReadonlySet<string>;
}

/** The namespaces in which each kind was looked at. Undefined stands for all of them. */
export type Reads = Map<Kind, Set<string | undefined>>;

const EVERYWHERE = '';

interface KindIndex {
  readIn: Set<string>;
  byNamespace: Map<string, Map<string, KubeObject>>;
}

/** The same for every version of an API. */
export const kindKey = (kind: Reading['kind']): string => `${kind.kind}.${groupOf(kind)}`;

/** Tells objects apart by kind and place, where they may have no UID. */
export const identityOf = (object: KubeObject): string => `${kindKey(object)} ${keyOf(object)}`;

/** The cluster at one moment. Ask `sees` before taking an absent object for a missing one. */
export class Snapshot {
  readonly now: number;
  readonly servedApis?: ReadonlySet<string>;
  readonly readings: Reading[];
  private readonly kinds = new Map<string, KindIndex>();
  private readonly asked = new WeakMap<Kind, KindIndex | undefined>();
  private readonly groups = new Map<unknown, Map<string, Map<string, KubeObject[]>>>();
  private reads?: Reads;

  /** With a `base`, it holds that snapshot's readings too. */
  constructor(readings: Reading[], facts: ClusterFacts = {}, base?: Snapshot) {
    this.now = facts.now ?? Date.now();
    this.servedApis = facts.servedApis ?? base?.servedApis;
    this.readings = [...(base?.readings ?? []), ...readings];
    for (const reading of this.readings) this.add(reading);
  }

  sees(kind: Kind, namespace = EVERYWHERE): boolean {
    const readIn = this.indexOf(kind, namespace)?.readIn;
    return readIn !== undefined && (readIn.has(EVERYWHERE) || readIn.has(namespace));
  }

  get<T extends KubeObject>(kind: Kind<T>, name: string | undefined, namespace = EVERYWHERE): T | undefined {
    const objects = this.indexOf(kind, namespace)?.byNamespace.get(namespace);
    return name === undefined ? undefined : (objects?.get(name) as T | undefined);
  }

  list<T extends KubeObject>(kind: Kind<T>, namespace?: string): T[] {
    const byNamespace = this.indexOf(kind, namespace)?.byNamespace;
    if (!byNamespace) return [];
    if (namespace !== undefined) return [...(byNamespace.get(namespace)?.values() ?? [])] as T[];
    const all: KubeObject[] = [];
    for (const objects of byNamespace.values()) for (const object of objects.values()) all.push(object);
    return all as T[];
  }

  /** Worked out once for each `keysOf`, which must therefore be a constant. */
  grouped<T extends KubeObject>(kind: Kind<T>, keysOf: (object: T) => string | string[], namespace?: string) {
    this.indexOf(kind, namespace);
    const place = `${kindKey(kind)} ${namespace ?? '*'}`;
    const byPlace = this.groups.get(keysOf) ?? new Map<string, Map<string, KubeObject[]>>();
    if (!byPlace.has(place))
      this.groups.set(keysOf, byPlace.set(place, groupBy(this.list(kind, namespace), keysOf)));
    return byPlace.get(place) as Map<string, T[]>;
  }

  /** Adds to `reads` wherever `work` looks. */
  noting<T>(reads: Reads, work: () => T): T {
    this.reads = reads;
    try {
      return work();
    } finally {
      this.reads = undefined;
    }
  }

  /** A diagnosis asks tens of thousands of times, nearly always with the same few objects. */
  private indexOf(kind: Kind, namespace: string | undefined): KindIndex | undefined {
    if (this.reads && !this.reads.get(kind)?.add(namespace)) this.reads.set(kind, new Set([namespace]));
    if (!this.asked.has(kind)) this.asked.set(kind, this.kinds.get(kindKey(kind)));
    return this.asked.get(kind);
  }

  private add({ kind, namespace = EVERYWHERE, name, objects }: Reading): void {
    const index: KindIndex = this.kinds.get(kindKey(kind)) ?? { readIn: new Set(), byNamespace: new Map() };
    this.kinds.set(kindKey(kind), index);
    if (!name) index.readIn.add(namespace);
    for (const object of objects) {
      const byName = index.byNamespace.get(namespaceOf(object)) ?? new Map<string, KubeObject>();
      index.byNamespace.set(namespaceOf(object), byName.set(nameOf(object), object));
    }
  }
}
