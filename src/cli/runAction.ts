import type { Plan, Proposal, Run } from '../actions/plan.ts';
import { runPlan } from '../actions/runPlan.ts';
import type { KubeClient } from '../kube/client.ts';
import { messageOf } from '../kube/transport.ts';
import type { KubeconfigChoice } from '../kubeconfig/load.ts';
import { unaccepted, type Concern } from '../review/concern.ts';
import type { Review } from '../review/review.ts';
import { connectToOlm } from './cluster.ts';
import { agrees, reportConcerns, reportReview } from './dialogue.ts';
import { expectNames } from './names.ts';
import { printJson, report, untilInterrupted } from './terminal.ts';

export interface ActionOptions extends KubeconfigChoice {
  namespace: string;
  dryRun?: boolean;
  step?: string;
  json?: boolean;
  /** In milliseconds. */
  timeout: number;
  yes?: boolean;
  accept?: string[];
}

type Choices = Omit<ActionOptions, 'namespace'>;

/** What a command adds to its proposal. */
export interface Action extends Proposal {
  stepNames: string[];
  /** Shown with the plan, and added to the JSON. */
  preview?: { lines: string[]; json: object };
  /** Runs after the user has agreed, before the first step. */
  beforeRun?: (signal: AbortSignal) => Promise<void>;
  /** What to do if a step fails, when the whole plan was being run. */
  onFailure?: () => Promise<Plan>;
}

const CLEAN_UP_MS = 30_000;

/** What `--json` prints. */
export interface Outcome {
  ok: boolean;
  steps: { name: string; title: string; state: string }[];
  concerns: Concern[];
  reviews: object[];
  error?: string;
}

export const newOutcome = (): Outcome => ({ ok: false, steps: [], concerns: [], reviews: [] });

export async function runAction(
  options: ActionOptions,
  packageName: string,
  propose: (client: KubeClient) => Promise<Action>,
): Promise<void> {
  const result = newOutcome();
  try {
    expectNames(options.namespace, packageName);
    const { client } = await connectToOlm(options);
    const action = await propose(client);
    await perform(client, action, options, result, untilInterrupted());
  } catch (error) {
    result.error = messageOf(error);
    throw error;
  } finally {
    if (options.json) printJson(result);
  }
}

/** Shows a proposal, asks, runs it, and fails unless its end state was reached. */
export async function perform(
  client: KubeClient,
  action: Action,
  options: Choices,
  result: Outcome,
  interrupted: AbortSignal,
): Promise<void> {
  if (options.step && !action.stepNames.includes(options.step)) {
    throw new Error(`There is no step "${options.step}"; the steps are ${action.stepNames.join(', ')}.`);
  }
  const steps = action.plan.steps.filter(({ name }) => !options.step || name === options.step);
  Object.assign(result, action.preview?.json, {
    steps: steps.map(({ name, title }) => ({ name, title, state: 'pending' })),
    concerns: action.concerns,
  });
  action.preview?.lines.forEach(report);
  steps.forEach(({ name, title }, index) => report(`${index + 1}. ${name}: ${title}`));
  reportConcerns(action.concerns);
  expectAccepted(action.concerns, options);
  if (!options.dryRun && steps.length > 0) {
    if (!options.yes && !(await agrees('Go ahead?', interrupted)))
      throw new Error('Nothing was changed. Answer y, or pass --yes.');
    await action.beforeRun?.(interrupted);
    const mark = (state: string) =>
      result.steps.filter((step) => step.state === 'running').forEach((step) => (step.state = state));
    const run = runFor(client, options, interrupted, (review) => {
      result.concerns = [...result.concerns, ...review.concerns];
      result.reviews.push({ plan: review.plan.metadata.name, operators: review.operators });
    });
    try {
      await runPlan(
        {
          ...run,
          onStep: (step) => {
            mark('done');
            Object.assign(result.steps[steps.indexOf(step)] ?? {}, { state: 'running' });
            run.onStep?.(step);
          },
        },
        { steps },
      );
      mark('done');
    } catch (error) {
      mark('failed');
      if (!options.step) await cleanUp(run, action);
      throw error;
    }
  }
  result.ok = true;
  report(
    options.dryRun ? 'Dry run: nothing was changed.' : steps.length > 0 ? 'Done.' : 'That is already so.',
  );
}

function expectAccepted(concerns: Concern[], { accept = [] }: Choices): void {
  const open = unaccepted(concerns, accept);
  if (open.some(({ level }) => level === 'refusal')) throw new Error('Refused; nothing was changed.');
  if (open.length > 0) throw new Error(`Stopped; nothing was changed. ${howToAccept(open)}`);
}

const howToAccept = (open: Concern[]) =>
  `To go ahead all the same, pass --accept ${[...new Set(open.map(({ code }) => code))].join()}.`;

function runFor(
  client: KubeClient,
  options: Choices,
  interrupted: AbortSignal,
  record: (review: Review) => void,
): Run {
  // A signal that only AbortSignal.any refers to can be collected before it fires.
  const deadline = new AbortController();
  setTimeout(() => deadline.abort(new DOMException('Timed out.', 'TimeoutError')), options.timeout);
  return {
    client,
    signal: AbortSignal.any([interrupted, deadline.signal]),
    onStep: ({ name, title }) => report(`[${name}] ${title}`),
    onWait: (message) => report(`    ${message}`),
    onReview(review) {
      record(review);
      reportReview(review);
    },
    // --yes is no answer here: only naming the risk is.
    decide({ concerns }) {
      const open = unaccepted(concerns, options.accept ?? []);
      if (open.length > 0) report(howToAccept(open));
      return Promise.resolve(open.length === 0);
    },
  };
}

async function cleanUp(run: Run, { onFailure }: Action): Promise<void> {
  try {
    if (onFailure) await runPlan({ ...run, signal: AbortSignal.timeout(CLEAN_UP_MS) }, await onFailure());
  } catch (error) {
    report(`Cleaning up failed too; run the command again to finish. ${messageOf(error)}`);
  }
}
