import { pause } from '../../kube/pause.ts';
import { hasCode, messageOf } from '../../kube/transport.ts';
import { t } from '../../text/translate.ts';
import type { Run } from '../plan.ts';

/** The wait is pointless: what it waits for will not happen. */
export class Hopeless extends Error {}

const INTERVAL_MS = { first: 100, longest: 1000 };

/** Asks until `look` has nothing left to wait for. A cluster that fails to answer is waited for too. */
export async function waitUntil(
  { signal, onWait }: Run,
  look: () => Promise<string | undefined>,
): Promise<void> {
  let waitingFor: string | undefined;
  for (
    let interval = INTERVAL_MS.first;
    !signal.aborted;
    interval = Math.min(interval * 1.3, INTERVAL_MS.longest)
  ) {
    const latest = await look().catch((error: unknown) => {
      if (error instanceof Hopeless || hasCode(error, 400, 401, 403)) throw error;
      return messageOf(error);
    });
    if (latest === undefined) return;
    if (latest !== waitingFor) onWait?.(latest);
    waitingFor = latest;
    await pause(interval, signal);
  }
  const cause = (signal.reason as Error).name === 'TimeoutError' ? t('Timed out.') : t('Stopped.');
  throw new Error([cause, waitingFor].filter(Boolean).join(' '));
}

// OLM reports passing failures while it catches up with a change.
const LASTING_MS = 20_000;

/** Returns a function that gives up once it has been told of a failure for long enough without a break. */
export function failureTimer(): (failure: string | undefined) => void {
  let since: number | undefined;
  return (failure) => {
    since = failure === undefined ? undefined : (since ?? Date.now());
    if (since !== undefined && Date.now() - since > LASTING_MS) throw new Hopeless(failure);
  };
}
