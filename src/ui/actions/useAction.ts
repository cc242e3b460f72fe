import { useEffect, useRef, useState } from 'react';
import { execute } from '../../actions/propose.ts';
import type { Ending, Session } from '../../engine/execute.ts';
import type { Step } from '../../engine/plan.ts';
import type { Proposal } from '../../engine/proposal.ts';
import { LEAVE, type Question, type RunEvent } from '../../engine/run.ts';
import { t } from '../../text/translate.ts';
import { useHost } from '../host.ts';

export type Ended = Exclude<Ending, { state: 'changed' }>;

/** The run waits for the user. `rest` is set where the cluster has changed halfway. */
export interface Asking extends Question {
  rest?: Proposal;
  answer: (goOn: boolean) => void;
}

export interface ActionState {
  steps: Step[];
  step?: Step;
  waitingFor?: string;
  notices: string[];
  asking?: Asking;
  /** Undefined while it runs. */
  ending?: Ended;
  cancel: () => void;
}

interface Options extends Pick<Session, 'skipReadiness'> {
  /** Called only while the page is still open. */
  onEnd?: (ending: Ended, hasNotices: boolean) => void;
}

const TIMEOUT_MS = 15 * 60_000;

/**
 * Runs a proposal. It goes on if the user leaves the page, up to a question, where it is left to be resumed.
 * If the cluster has changed since `shown` was made, nothing runs, and `proposal` is the new one.
 */
export function useAction(shown: Proposal | undefined) {
  const host = useHost();
  const [state, setState] = useState<ActionState>();
  const [changed, setChanged] = useState<{ from: Proposal | undefined; to: Proposal }>();
  const left = useRef(new AbortController());
  useEffect(() => {
    const leaving = (left.current = new AbortController());
    return () => leaving.abort();
  }, []);
  const hasChanged = changed !== undefined && changed.from === shown;
  const proposal = hasChanged ? changed.to : shown;

  async function run(agreed: Proposal, { onEnd, skipReadiness }: Options): Promise<void> {
    const stopping = new AbortController();
    const gone = left.current.signal;
    let notices: string[] = [];
    const update = (changes: Partial<ActionState>) => setState((old) => old && { ...old, ...changes });
    function emit(event: RunEvent): void {
      if (event.type === 'plan') update({ steps: event.steps });
      if (event.type === 'step') update({ step: event.step, waitingFor: undefined });
      if (event.type === 'wait') update({ waitingFor: event.message });
      if (event.type === 'undo') update({ waitingFor: t('Undoing what was begun.'), asking: undefined });
      if (event.type === 'notice') update({ notices: (notices = [...notices, event.message]) });
    }
    async function ask(question: Omit<Asking, 'answer'>): Promise<boolean> {
      const leave = () => stopping.abort(LEAVE);
      if (gone.aborted) leave();
      gone.addEventListener('abort', leave);
      const goOn = await new Promise<boolean>((answer) =>
        update({ asking: { ...question, answer }, waitingFor: undefined }),
      );
      gone.removeEventListener('abort', leave);
      update({ asking: undefined });
      return goOn;
    }
    setState({ steps: agreed.steps, notices: [], cancel: () => stopping.abort() });
    const ending = await execute(host, agreed, {
      ...{ where: 'page', signal: stopping.signal, timeoutMs: TIMEOUT_MS, skipReadiness, emit, decide: ask },
      confirm: (rest) => ask({ concerns: rest.concerns, rest }),
    });
    if (ending.state === 'changed') {
      setChanged({ from: shown, to: ending.proposal });
      return setState(undefined);
    }
    update({ ending, waitingFor: undefined, asking: undefined });
    if (!gone.aborted) onEnd?.(ending, notices.length > 0);
  }

  return {
    proposal,
    hasChanged,
    state,
    start: (options: Options = {}) => void (proposal && run(proposal, options)),
    reset: () => setState(undefined),
  };
}
