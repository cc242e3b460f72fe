import { Crds, groupOf, type Kind } from '../../../src/kube/kinds.ts';
import { keyOf, type Manifest } from '../../../src/kube/objects.ts';
import { BUILT_IN, resourcesOf, type Resource } from './resources.ts';

/** `before` is absent for a creation, and `after` for a deletion. */
export interface Change {
  version: number;
  at: number;
  actor: string;
  before?: Manifest;
  after?: Manifest;
}

export const typeOf = (typed: { apiVersion: string; kind: string }): string =>
  `${typed.kind}.${groupOf(typed)}`;

/** What etcd is to a cluster. Objects are replaced and never changed, so stores can share them. */
export class Store {
  readonly journal: Change[] = [];
  readonly listeners = new Set<(change: Change) => void>();
  version = 0;
  /** How far the API server's clock is ahead of its clients'. */
  skewMs = 0;
  private readonly tables = new Map<string, Map<string, Manifest>>();
  private served?: Resource[];

  /** Takes objects as they are, with their UIDs and statuses. */
  constructor(objects: Manifest[] = []) {
    for (const object of objects) {
      this.table(object).set(keyOf(object), object);
      this.version = Math.max(this.version, Number(object.metadata.resourceVersion ?? 0));
    }
  }

  timestamp = (): string => new Date(Date.now() + this.skewMs).toISOString().replace(/\.\d+/, '');

  resources = (): Resource[] => (this.served ??= [...BUILT_IN, ...this.list(Crds).flatMap(resourcesOf)]);

  all = (): Manifest[] => [...this.tables.values()].flatMap((table) => [...table.values()]);

  list(kind: Kind, namespace?: string): Manifest[] {
    const objects = [...this.table(kind).values()];
    return namespace ? objects.filter(({ metadata }) => metadata.namespace === namespace) : objects;
  }

  get(kind: Pick<Kind, 'apiVersion' | 'kind'>, name: string, namespace = ''): Manifest | undefined {
    return this.table(kind).get(`${namespace}/${name}`);
  }

  commit(actor: string, before: Manifest | undefined, wanted: Manifest | undefined): Manifest | undefined {
    const version = ++this.version;
    const after = wanted && { ...wanted, metadata: { ...wanted.metadata, resourceVersion: String(version) } };
    const object = after ?? before;
    if (after) this.table(object).set(keyOf(object), after);
    else this.table(object).delete(keyOf(object));
    if (object.kind === Crds.kind) this.served = undefined;
    const change = { version, at: Date.now(), actor, before, after };
    this.journal.push(change);
    for (const listener of this.listeners) listener(change);
    return after;
  }

  private table(kind: Pick<Kind, 'apiVersion' | 'kind'>) {
    return this.tables.getOrInsertComputed(typeOf(kind), () => new Map());
  }
}
