import type { Proposal } from '../../../src/engine/proposal.ts';
import type { KubeClient } from '../../../src/kube/client.ts';
import type { Kind } from '../../../src/kube/kinds.ts';
import { pause } from '../../../src/kube/pause.ts';
import type { Transport } from '../../../src/kube/transport.ts';
import { object } from '../../support/fixtures.ts';
import type { User } from '../cluster/api.ts';

/** Something that a user wrote, which no action may lose unasked. */
export interface Possession {
  kind: Kind;
  name: string;
  namespace?: string;
  content: object;
  /** How many proposals had been made when it was written. Only a later one can have shown it. */
  after: number;
  /** OLM itself overwrites it in an upgrade. */
  untilUpgrade?: boolean;
}

export interface Consent {
  proposal: Proposal;
  number: number;
  at: number;
}

/** One operator in a namespace of the same name, on any cluster, and a record of what its users wrote and agreed to. */
export class Stage {
  readonly name: string;
  readonly user: KubeClient;
  readonly connect: (who: User) => Transport;
  possessions: Possession[] = [];
  readonly consents: Consent[] = [];
  readonly tabs = new Set<string>();
  /** The versions of writes that a test held up on their way, after their tab had checked its hold. */
  readonly heldUp = new Set<number>();
  proposals = 0;

  constructor(name: string, { user, connect }: Pick<Stage, 'user' | 'connect'>) {
    this.name = name;
    this.user = user;
    this.connect = connect;
  }

  find = (kind: Kind, name = this.name) => this.user.find(kind, name, this.name);

  list = (kind: Kind) => this.user.list({ kind, namespace: this.name, labelSelector: '!olm.copiedFrom' });

  create = (kind: Kind, name: string, rest: object = {}) =>
    this.user.create(kind, object(kind, kind.namespaced ? this.name : undefined, name, rest));

  patch = (kind: Kind, name: string, patch: object) =>
    this.user.patch(kind, { metadata: { name, namespace: this.name } }, patch);

  /** Creates a possession. Its owners may get new UIDs, so they count by kind and name. */
  async own(kind: Kind, name: string, content: object, ...owners) {
    const ownerReferences = owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({
      apiVersion,
      kind,
      name,
      uid,
    }));
    const created = await this.create(kind, name, {
      ...content,
      metadata: { ...content.metadata, ownerReferences },
    });
    this.note(kind, name, content);
    const named = ownerReferences.map(({ kind, name }) => ({ kind, name }));
    if (named.length > 0) this.note(kind, name, { metadata: { ownerReferences: named } });
    return created;
  }

  /** Makes an edit that is a possession. */
  async edit(kind: Kind, name: string, patch: object, more?: Partial<Possession>) {
    const edited = await this.patch(kind, name, patch);
    this.note(kind, name, patch, more);
    return edited;
  }

  note(kind: Kind, name: string, content: object, more?: Partial<Possession>): void {
    const namespace = kind.namespaced ? this.name : undefined;
    this.possessions.push({ kind, name, namespace, content, after: this.proposals, ...more });
  }
}

/** Tries until `check` no longer throws, on either clock. */
export async function eventually<T>(check: () => Promise<T>, ms = 90_000): Promise<T> {
  for (const end = Date.now() + ms; ; await pause(500)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
