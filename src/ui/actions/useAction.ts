import { useEffect, useRef, useState } from 'react';
import type { Plan, Run, Step } from '../../actions/plan.ts';
import { runPlan } from '../../actions/runPlan.ts';
import { messageOf } from '../../kube/transport.ts';
import type { Review } from '../../review/review.ts';
import { useHost } from '../host.ts';

export interface ActionState {
  plan: Plan;
  phase: 'running' | 'done' | 'failed' | 'cancelled';
  step?: Step;
  waitingFor?: string;
  /** The gate waits for the user. */
  question?: { review: Review; answer: (approve: boolean) => void };
  error?: string;
  cancel: () => void;
}

interface Options {
  /** What to run if the plan fails or is cancelled, at that step. */
  cleanUp?: (step: Step | undefined) => Promise<Plan>;
  /** Called only while the page is still open. */
  onEnd?: (phase: ActionState['phase'], step: Step | undefined) => void;
}

const TIMEOUT_MS = 15 * 60_000;
const CLEAN_UP_MS = 60_000;

/** Runs a plan. It goes on if the user leaves the page, up to a question, where it waits to be resumed. */
export function useAction() {
  const { client } = useHost();
  const [state, setState] = useState<ActionState>();
  const mounted = useRef(true);
  useEffect(() => {
    mounted.current = true;
    return () => void (mounted.current = false);
  }, []);

  async function start(plan: Plan, { cleanUp, onEnd }: Options = {}): Promise<void> {
    const stop = new AbortController();
    const progress: Pick<ActionState, 'step'> & { cancelled?: boolean } = {};
    const update = (changes: Partial<ActionState>) => setState((old) => old && { ...old, ...changes });
    const cancel = () => {
      progress.cancelled = true;
      stop.abort();
    };
    const deadline = setTimeout(() => stop.abort(new DOMException('', 'TimeoutError')), TIMEOUT_MS);
    const run: Run = {
      client,
      signal: stop.signal,
      onStep: (step) => update({ step: (progress.step = step), waitingFor: undefined }),
      onWait: (waitingFor) => update({ waitingFor }),
      decide: (review) =>
        new Promise<boolean>((answer) => {
          stop.signal.addEventListener('abort', () => answer(false));
          update({ question: { review, answer }, waitingFor: undefined });
        }).finally(() => update({ question: undefined })),
    };
    setState({ plan, phase: 'running', cancel });
    let ending: Pick<ActionState, 'phase' | 'error'> = { phase: 'done' };
    try {
      await runPlan(run, plan);
    } catch (error) {
      ending = progress.cancelled ? { phase: 'cancelled' } : { phase: 'failed', error: messageOf(error) };
      try {
        if (cleanUp)
          await runPlan(
            { ...run, onStep: undefined, signal: AbortSignal.timeout(CLEAN_UP_MS) },
            await cleanUp(progress.step),
          );
      } catch (second) {
        ending = { phase: 'failed', error: [ending.error, messageOf(second)].filter(Boolean).join(' ') };
      }
    }
    clearTimeout(deadline);
    update({ ...ending, waitingFor: undefined });
    if (mounted.current) onEnd?.(ending.phase, progress.step);
  }

  return {
    state,
    start: (plan: Plan, options?: Options) => void start(plan, options),
    reset: () => setState(undefined),
  };
}
