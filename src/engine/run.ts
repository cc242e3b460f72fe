import type { KubeClient } from '../kube/client.ts';
import type { CollectionStore } from '../kube/collectionStore.ts';
import { hasCode, messageOf } from '../kube/transport.ts';
import { until } from '../observer/until.ts';
import type { PackageIn } from '../olm/intents.ts';
import type { Concern } from '../review/concern.ts';
import type { Review } from '../review/review.ts';
import { sentences } from '../text/translate.ts';
import { mayPass } from './errors.ts';
import type { Intent } from './intent.ts';
import type { Step } from './plan.ts';
import { TIMINGS } from './timings.ts';

/** What the user must answer before a step goes on. */
export interface Question {
  concerns: Concern[];
  /** Set where the gate asks. */
  review?: Review;
}

export type RunEvent =
  /** The steps that will run, which come anew if the cluster changes halfway. */
  | { type: 'plan'; steps: Step[] }
  | { type: 'step'; step: Step }
  | { type: 'wait'; message: string }
  | { type: 'review'; review: Review }
  /** Something that a step had to leave undone. */
  | { type: 'notice'; message: string }
  | { type: 'undo' };

/** As the reason of an abort: the action is left to be resumed, not undone. */
export const LEAVE = 'leave';

/** What a step runs with. */
export interface Run {
  /** It checks the holds before each write, and ends with the signal. */
  client: KubeClient;
  store: CollectionStore;
  signal: AbortSignal;
  emit: (event: RunEvent) => void;
  decide: (question: Question) => Promise<boolean>;
  saveIntent: (intent: Intent) => Promise<boolean>;
  finish: (target: PackageIn) => Promise<void>;
  /** The UIDs of all that the user agreed would go. */
  agreed: ReadonlySet<string>;
  /** The objects that this very run has copied, as JSON. Any other copy may be forged. */
  copies: Set<string>;
}

/** Asks for another look after that long, even if nothing changes. */
export type Again = (ms: number) => void;

/** Looks until there is nothing left to wait for. A cluster that fails to answer is waited for too. */
export async function waitUntil(
  run: Run,
  look: (client: KubeClient, again: Again) => Promise<string | undefined>,
): Promise<void> {
  const { signal } = run;
  const state: { waitingFor?: string; done?: boolean } = {};
  await until(run, signal, async (client, again) => {
    const latest = await look(client, again).catch((error: unknown) => {
      if (signal.aborted) return state.waitingFor ?? '';
      if (!mayPass(error)) throw error;
      again(TIMINGS.retry);
      // Meeting a controller's write is routine.
      return hasCode(error, 409) ? (state.waitingFor ?? '') : messageOf(error);
    });
    if (latest && latest !== state.waitingFor) run.emit({ type: 'wait', message: latest });
    state.waitingFor = latest;
    return (state.done = latest === undefined);
  });
  if (!state.done) throw new Error(sentences(messageOf(signal.reason), state.waitingFor));
}

/** Returns a function that says whether something has held for `ms` without a break, and has the wait look again by then. */
export function lastingFor(ms: number): (holds: boolean, again: Again) => boolean {
  let since: number | undefined;
  return (holds, again) => {
    since = holds ? (since ?? Date.now()) : undefined;
    const left = since === undefined ? Infinity : since + ms - Date.now();
    if (left > 0) again(left);
    return left <= 0;
  };
}
