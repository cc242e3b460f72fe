import type { CatalogReader } from '../catalog/reader.ts';
import type { KubeClient } from '../kube/client.ts';
import type { CollectionStore } from '../kube/collectionStore.ts';
import { mergeThreeWay, type Clash } from '../kube/merge/merge.ts';
import type { KubeObject } from '../kube/objects.ts';
import {
  describeAction,
  describeHolder,
  intentKey,
  isHeld,
  type PackageIn,
  type UnfinishedAction,
} from '../olm/intents.ts';
import { note, refusal, stop, type Concern, type ConcernCode } from '../review/concern.ts';
import type { Review } from '../review/review.ts';
import { listOf, sentences, t } from '../text/translate.ts';
import { Dependents } from './cascade.ts';
import { deletionConcerns } from './gitOps.ts';
import { identify, type Hold } from './holds.ts';
import { findUnfinished } from './intent.ts';
import { lossesOf, type Saving } from './losses.ts';
import { uidOf, type Seen, type Step } from './plan.ts';
import type { ActionRequest, Editing } from './request.ts';
import { isGenerated } from './worth.ts';

/** All that the engine needs of a cluster. */
export interface Cluster {
  client: KubeClient;
  store: CollectionStore;
  catalogs: CatalogReader;
}

/** What an action makes of a request. The engine adds what every action must say. */
export interface Draft extends Saving {
  steps: Step[];
  concerns: Concern[];
  /** The operators that it works on. With `continues`, it picks up an unfinished action there; without, it is refused by one. */
  holds?: (PackageIn & { continues?: boolean })[];
  /** What takes it back, for an action that saves no intent. */
  undo?: ActionRequest;
  /** What is true once an undo or a discard has run. */
  leaves?: string;
  /** What both the user and someone else have changed, whether or not the user has chosen a side. */
  clashes?: Clash[];
  stays?: KubeObject[];
  review?: Review;
}

/** A plan, and all that the user must know before running it. Plain data, so the preview shows the very writes that run. */
export interface Proposal extends Omit<Draft, 'holds'> {
  request: ActionRequest;
  holds: Hold[];
  goes: Seen[];
}

/** It remembers what it has read, so make a new one for each proposal. */
export interface ClusterReader extends Omit<Cluster, 'store'> {
  dependents: Dependents;
  unfinished: (target: PackageIn) => Promise<UnfinishedAction | undefined>;
}

/** What an action drafts with. */
export interface Context extends ClusterReader {
  /** Whether the run that asks for this proposal holds it, and so is proposing again halfway. */
  isOwn: (unfinished: UnfinishedAction | undefined) => boolean;
  /** For an action that is made of another. */
  draft: (request: ActionRequest) => Promise<Draft>;
}

export type Drafter = (context: Context, request: ActionRequest) => Promise<Draft>;

export const refused = (code: ConcernCode, message: string): Draft => ({
  steps: [],
  concerns: [refusal(code, message)],
});

export const isRefused = ({ concerns }: Draft): boolean => concerns.some(({ level }) => level === 'refusal');

export function readerOf(cluster: Cluster): ClusterReader {
  const intents = new Map<string, Promise<UnfinishedAction | undefined>>();
  return {
    client: cluster.client,
    catalogs: cluster.catalogs,
    dependents: new Dependents(cluster.client),
    unfinished(target) {
      const key = intentKey(target);
      const found = intents.get(key) ?? findUnfinished(cluster.client, target);
      intents.set(key, found);
      return found;
    },
  };
}

export async function proposalOf(
  cluster: Cluster,
  drafter: Drafter,
  request: ActionRequest,
  holder?: string,
): Promise<Proposal> {
  const context: Context = {
    ...readerOf(cluster),
    isOwn: (unfinished) => holder !== undefined && unfinished?.holder.id === holder,
    draft: (other) => drafter(context, other),
  };
  const draft = await drafter(context, request);
  const holds = await Promise.all(
    (draft.holds ?? []).map(async (hold) => ({ ...hold, found: await context.unfinished(hold) })),
  );
  const [losses, ...rivals] = await Promise.all([
    lossesOf(context.dependents, draft.steps, draft),
    ...holds.map(({ found, continues = false }) => rivalConcerns(context, found, continues)),
  ]);
  const going = new Set(losses.goes.map(({ object }) => uidOf(object)));
  return {
    ...draft,
    request,
    holds,
    goes: losses.goes,
    stays: draft.stays?.filter((object) => !going.has(uidOf(object))),
    concerns: [
      ...rivals.flat(),
      ...draft.concerns,
      ...losses.concerns,
      ...losses.goes
        .filter((seen) => !isGenerated(seen))
        .flatMap(({ object }) => deletionConcerns(object, going)),
      ...(draft.leaves ? [note('leaves', draft.leaves)] : []),
    ],
  };
}

async function rivalConcerns(
  context: Context,
  found: UnfinishedAction | undefined,
  continues: boolean,
): Promise<Concern[]> {
  if (!found || context.isOwn(found)) return [];
  const action = describeAction(found);
  if (isHeld(found, Date.now() + (await identify(context.client)).skewMs)) {
    const underWay = sentences(t('{{action}} is under way.', { action }), describeHolder(found));
    return [
      continues
        ? stop('may-be-running', sentences(underWay, t('Going ahead takes it over.')))
        : refusal('busy', sentences(underWay, t('Wait for it to end.'))),
    ];
  }
  return continues
    ? []
    : [
        refusal(
          'unfinished',
          t('{{action}} has not finished. Resume, undo or discard that first.', { action }),
        ),
      ];
}

/** Merges an edit with what is live. Until the user has chosen wherever both changed the same thing, it is refused. */
export function merging<T>({ base, wanted, choices }: Editing<T>, live: T) {
  const { merged, clashes: open } = mergeThreeWay(base, wanted, live, choices);
  const paths = listOf(open.map(({ path }) => path));
  return {
    merged,
    clashes: mergeThreeWay(base, wanted, live).clashes,
    concerns:
      open.length > 0
        ? [
            refusal(
              'conflict',
              t('Someone else has changed {{paths}} since you began. Choose which value to keep.', { paths }),
            ),
          ]
        : [],
  };
}
