import type { KubeClient } from '../kube/client.ts';
import { ConfigMaps } from '../kube/kinds.ts';
import type { ConfigMap, Labels } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import {
  describeAction,
  HOLDER,
  intentKey,
  RENEWED,
  type PackageIn,
  type UnfinishedAction,
} from '../olm/intents.ts';
import { textAt } from '../text/json.ts';
import { t } from '../text/translate.ts';
import { LostHold, Moved } from './errors.ts';
import { findUnfinished, intentConfigMap, type Intent } from './intent.ts';
import { deleteSecret } from './intentSecret.ts';
import { uidOf } from './plan.ts';
import { TIMINGS } from './timings.ts';

/** An operator that an action works on, and the unfinished action that it found there. */
export interface Hold extends PackageIn {
  found?: UnfinishedAction;
}

export interface Identity {
  user?: string;
  /** How far the API server's clock is ahead of ours. */
  skewMs: number;
}

/** Kubernetes 1.27 lacks this API, and then our own clock has to do. */
export async function identify(client: KubeClient): Promise<Identity> {
  const review = await client
    .json('/apis/authentication.k8s.io/v1/selfsubjectreviews', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: '{}',
    })
    .catch(ignoring(403, 404));
  return {
    user: textAt(review, 'status', 'userInfo', 'username'),
    skewMs: Date.parse(textAt(review, 'metadata', 'creationTimestamp') ?? '') - Date.now() || 0,
  };
}

const someoneElse = (found: UnfinishedAction) =>
  new Moved(t('{{action}} has begun meanwhile.', { action: describeAction(found) }));

/** A tab can fall asleep with a reply on its way, and then that reply proves nothing. */
async function findJustNow(client: KubeClient, target: PackageIn): Promise<UnfinishedAction | undefined> {
  const asked = Date.now();
  const found = await findUnfinished(client, target);
  return Date.now() - asked > TIMINGS.staleReply ? findUnfinished(client, target) : found;
}

/**
 * One run's holds on operators. An action of several steps holds through its intent. One of a single write saves
 * none, and only checks that nobody else holds. Every method takes a client that does not check holds itself.
 */
export class Holds {
  readonly id = Math.random().toString(36).slice(2);
  private readonly where: string;
  private readonly known = new Map<string, PackageIn>();
  private readonly mine = new Set<string>();
  private readonly begun = new Set<string>();
  private identity?: Identity;

  constructor(where: string) {
    this.where = where;
  }

  get held(): PackageIn[] {
    return [...this.known.values()].filter((target) => this.mine.has(intentKey(target)));
  }

  /** Whether this run saved that intent first, and did not take it over. */
  began(target: PackageIn): boolean {
    return this.begun.has(intentKey(target));
  }

  /** Takes over the unfinished actions that the user saw, and no others. */
  async enter(client: KubeClient, holds: Hold[]): Promise<void> {
    for (const { namespace, packageName, found } of holds) {
      const target = { namespace, packageName };
      this.known.set(intentKey(target), target);
      if (!found) continue;
      const live = await findUnfinished(client, target);
      if (!live) throw new Moved(t('{{action}} has ended meanwhile.', { action: describeAction(found) }));
      const isAsShown =
        uidOf(live.object) === uidOf(found.object) &&
        [undefined, this.id, found.holder.id].includes(live.holder.id);
      if (!isAsShown) throw someoneElse(live);
      if (live.holder.id !== this.id) {
        this.begun.delete(intentKey(target));
        await this.update(client, live, await this.marks(client));
      }
      this.mine.add(intentKey(target));
    }
  }

  /** Returns whether the intent is new. */
  async save(client: KubeClient, intent: Intent): Promise<boolean> {
    const target = { namespace: intent.namespace, packageName: intent.packageName };
    const unmarked = intentConfigMap(intent);
    const {
      data,
      metadata: { labels },
    } = unmarked;
    const annotations = await this.marks(client);
    const isNew = !this.mine.has(intentKey(target));
    if (isNew) this.begun.add(intentKey(target));
    const object = { ...unmarked, metadata: { ...unmarked.metadata, annotations } };
    if (!isNew || !(await client.create(ConfigMaps, object).catch(ignoring(409)))) {
      const live = await findUnfinished(client, target);
      if (live?.holder.id !== this.id) throw isNew && live ? someoneElse(live) : this.lost(target, live);
      if (live.object.data?.intent !== data.intent)
        await this.update(client, live, annotations, { labels, data });
    }
    this.mine.add(intentKey(target));
    return isNew;
  }

  /** Runs before every write, since a tab can sleep through a takeover. */
  async check(client: KubeClient): Promise<void> {
    for (const [key, target] of this.known) {
      const live = await findJustNow(client, target);
      if (live?.holder.id === this.id) continue;
      if (this.mine.has(key)) throw this.lost(target, live);
      if (live) throw someoneElse(live);
    }
  }

  async renew(client: KubeClient): Promise<void> {
    for (const live of await this.stillMine(client))
      await this.update(client, live, await this.marks(client));
  }

  async finish(client: KubeClient, target: PackageIn): Promise<void> {
    const live = await findJustNow(client, target);
    if (live?.holder.id === this.id) {
      await deleteSecret(client, target);
      await client.delete(ConfigMaps, live.object, live.object.metadata.resourceVersion);
    } else if (live && this.mine.has(intentKey(target))) throw this.lost(target, live);
    this.mine.delete(intentKey(target));
  }

  /** Leaves the intents for anyone to resume. */
  async release(client: KubeClient): Promise<UnfinishedAction[]> {
    const left = await this.stillMine(client);
    for (const { object } of left)
      await client.patch(ConfigMaps, object, this.ifStillAt(object, { [HOLDER]: null, [RENEWED]: null }));
    this.mine.clear();
    return left;
  }

  /** Asks the cluster, as the reply to taking a hold or giving it up may have been lost. */
  async stillMine(client: KubeClient): Promise<UnfinishedAction[]> {
    const found = await Promise.all([...this.known.values()].map((target) => findUnfinished(client, target)));
    return found.filter((live): live is UnfinishedAction => live?.holder.id === this.id);
  }

  private async marks(client: KubeClient): Promise<Labels> {
    const { user, skewMs } = (this.identity ??= await identify(client));
    return {
      [HOLDER]: JSON.stringify({ id: this.id, user, where: this.where }),
      [RENEWED]: new Date(Date.now() + skewMs).toISOString(),
    };
  }

  private ifStillAt({ metadata }: ConfigMap, annotations: object, labels?: Labels) {
    return { metadata: { resourceVersion: metadata.resourceVersion, annotations, labels } };
  }

  private update(
    client: KubeClient,
    { object }: UnfinishedAction,
    marks: Labels,
    content: { labels?: Labels; data?: Labels } = {},
  ) {
    return client.patch(ConfigMaps, object, {
      ...this.ifStillAt(object, marks, content.labels),
      data: content.data,
    });
  }

  private lost({ packageName: name }: PackageIn, live: UnfinishedAction | undefined): LostHold {
    return new LostHold(
      live?.holder.id
        ? t('{{user}} has taken over the action on {{name}}.', {
            name,
            user: live.holder.user ?? t('Someone'),
          })
        : t('Someone else has ended the action on {{name}}, or taken it over.', { name }),
    );
  }
}
