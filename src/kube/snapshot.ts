import { groupOf, type Kind } from './kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from './objects.ts';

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

const EVERYWHERE = '';

interface KindIndex {
  readIn: Set<string>;
  byNamespace: Map<string, Map<string, KubeObject>>;
}

/** The same for every version of an API. */
export const kindKey = (kind: Reading['kind']): string => `${kind.kind}.${groupOf(kind)}`;

/** The cluster at one moment. Ask `sees` before taking an absent object for a missing one. */
export class Snapshot {
  readonly now: number;
  readonly servedApis?: ReadonlySet<string>;
  readonly readings: Reading[];
  private readonly kinds = new Map<string, KindIndex>();
  private readonly asked = new WeakMap<Kind, KindIndex | undefined>();

  /** With a `base`, it holds that snapshot's readings too. */
  constructor(readings: Reading[], facts: ClusterFacts = {}, base?: Snapshot) {
    this.now = facts.now ?? Date.now();
    this.servedApis = facts.servedApis ?? base?.servedApis;
    this.readings = [...(base?.readings ?? []), ...readings];
    for (const reading of this.readings) this.add(reading);
  }

  sees(kind: Kind, namespace = EVERYWHERE): boolean {
    const readIn = this.indexOf(kind)?.readIn;
    return readIn !== undefined && (readIn.has(EVERYWHERE) || readIn.has(namespace));
  }

  get<T extends KubeObject>(kind: Kind<T>, name: string | undefined, namespace = EVERYWHERE): T | undefined {
    const objects = this.indexOf(kind)?.byNamespace.get(namespace);
    return name === undefined ? undefined : (objects?.get(name) as T | undefined);
  }

  list<T extends KubeObject>(kind: Kind<T>, namespace?: string): T[] {
    const byNamespace = this.indexOf(kind)?.byNamespace;
    if (!byNamespace) return [];
    if (namespace !== undefined) return [...(byNamespace.get(namespace)?.values() ?? [])] as T[];
    const all: KubeObject[] = [];
    for (const objects of byNamespace.values()) for (const object of objects.values()) all.push(object);
    return all as T[];
  }

  everythingIn(namespace: string): KubeObject[] {
    const all: KubeObject[] = [];
    for (const { byNamespace } of this.kinds.values())
      for (const object of byNamespace.get(namespace)?.values() ?? []) all.push(object);
    return all;
  }

  /** A diagnosis asks tens of thousands of times, nearly always with the same few objects. */
  private indexOf(kind: Kind): KindIndex | undefined {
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

/** Works something out once for each snapshot. */
export function perSnapshot<T>(derive: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const derived = new WeakMap<Snapshot, T>();
  return (snapshot) => {
    if (!derived.has(snapshot)) derived.set(snapshot, derive(snapshot));
    return derived.get(snapshot) as T;
  };
}
