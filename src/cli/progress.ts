import type { Session } from '../engine/execute.ts';
import type { Step, StepName } from '../engine/plan.ts';
import type { Question, RunEvent } from '../engine/run.ts';
import { nameOf } from '../kube/objects.ts';
import { unaccepted, type Concern, type ConcernCode } from '../review/concern.ts';
import { isSurprise } from '../review/surprises.ts';
import { distinct } from '../text/groupBy.ts';
import { agrees, reportConcerns, reportReview } from './dialogue.ts';
import { report } from './terminal.ts';

/** What `--json` prints. */
export interface Outcome {
  ok: boolean;
  steps: { name: string; title: string; state: string }[];
  concerns: Concern[];
  reviews: object[];
  error?: string;
}

export const newOutcome = (): Outcome => ({ ok: false, steps: [], concerns: [], reviews: [] });

export const pending = (steps: Step[]): Outcome['steps'] =>
  steps.map(({ name, title }) => ({ name, title, state: 'pending' }));

export function markRunning({ steps }: Outcome, state: string): void {
  for (const step of steps) if (step.state === 'running') step.state = state;
}

export const howToAccept = (open: Concern[]): string =>
  `To go ahead all the same, pass --accept ${distinct(open.map(({ code }) => code)).join()}.`;

/** Reports a run on standard error, and records it in `result`. */
export function sessionOf(
  {
    timeout,
    step: only,
    accept = [],
    yes,
  }: { timeout: number; yes?: boolean; step?: StepName; accept?: ConcernCode[] },
  result: Outcome,
  interrupted: AbortSignal,
  confirm: Session['confirm'],
): Session {
  function emit(event: RunEvent): void {
    switch (event.type) {
      case 'plan':
        result.steps = pending(event.steps);
        return;
      case 'step':
        markRunning(result, 'done');
        Object.assign(result.steps.find(({ state }) => state === 'pending') ?? {}, { state: 'running' });
        return report(`[${event.step.name}] ${event.step.title}`);
      case 'review':
        result.concerns = [...result.concerns, ...event.review.concerns];
        result.reviews.push({ plan: nameOf(event.review.plan), operators: event.review.operators });
        return reportReview(event.review);
      case 'undo':
        return report('Undoing what was begun.');
      default:
        return report(`    ${event.message}`);
    }
  }
  async function decide({ concerns, review }: Question): Promise<boolean> {
    if (!review) {
      result.concerns = [...result.concerns, ...concerns];
      reportConcerns(concerns);
    }
    const open = unaccepted(concerns, accept);
    if (open.length > 0) report(howToAccept(open));
    if (open.length > 0 || yes || !concerns.some(isSurprise)) return open.length === 0;
    const agreed = await agrees('Approve this plan?', interrupted);
    if (!agreed) report('To approve it, answer y or pass --yes.');
    return agreed;
  }
  return { where: 'terminal', signal: interrupted, timeoutMs: timeout, only, emit, decide, confirm };
}
