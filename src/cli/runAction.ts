import { execute, propose } from '../actions/propose.ts';
import { boundClient, deadline } from '../engine/boundClient.ts';
import type { Ending } from '../engine/execute.ts';
import type { StepName } from '../engine/plan.ts';
import { isRefused, type Cluster, type Proposal } from '../engine/proposal.ts';
import type { ActionRequest } from '../engine/request.ts';
import { messageOf } from '../kube/transport.ts';
import { abortable } from '../kubeconfig/abortable.ts';
import type { KubeconfigChoice } from '../kubeconfig/load.ts';
import { unaccepted, type ConcernCode } from '../review/concern.ts';
import { sentences } from '../text/translate.ts';
import { clusterOf } from './cluster.ts';
import { agrees, reportConcerns, reportGoing } from './dialogue.ts';
import { expectNames } from './names.ts';
import { howToAccept, markRunning, newOutcome, pending, sessionOf, type Outcome } from './progress.ts';
import { printJson, report, untilInterrupted } from './terminal.ts';

export interface ActionOptions extends KubeconfigChoice {
  namespace: string;
  dryRun?: boolean;
  step?: StepName;
  json?: boolean;
  /** In milliseconds. */
  timeout: number;
  yes?: boolean;
  accept?: ConcernCode[];
}

export type PlanOptions = Omit<ActionOptions, 'namespace'>;

/** What a command adds to its request. */
export interface Hooks {
  /** Prints more about a proposal, and returns what to add to the JSON. */
  present?: (proposal: Proposal) => object | undefined;
  /** Runs each time that the user has agreed to a proposal. */
  beforeRun?: (cluster: Cluster, signal: AbortSignal) => Promise<void>;
}

// Under --yes, how often a cluster that keeps changing is followed.
const MOST_PROPOSALS = 5;

export async function runAction(
  options: PlanOptions & { namespace?: string },
  packageName: string | undefined,
  requestOf: (cluster: Cluster) => ActionRequest | Promise<ActionRequest>,
  hooks: Hooks = {},
): Promise<void> {
  const result = newOutcome();
  try {
    if (packageName !== undefined) expectNames(options.namespace ?? '', packageName);
    const cluster = await clusterOf(options);
    const interrupted = untilInterrupted();
    const request = await within(cluster, options, interrupted, async (bound) => requestOf(bound));
    await perform(cluster, request, options, result, interrupted, hooks);
  } catch (error) {
    result.error = messageOf(error);
    throw error;
  } finally {
    if (options.json) printJson(result);
  }
}

/** Reads the cluster for no longer than `--timeout`, or until Ctrl-C. */
export async function within<T>(
  cluster: Cluster,
  { timeout }: Pick<PlanOptions, 'timeout'>,
  interrupted: AbortSignal,
  read: (cluster: Cluster) => Promise<T>,
): Promise<T> {
  const { signal, clear } = deadline(timeout, interrupted);
  try {
    return await abortable(read({ ...cluster, client: boundClient(cluster.client, { signal }) }), signal);
  } catch (cause) {
    throw signal.aborted
      ? new Error(`${messageOf(signal.reason)} The cluster had not answered yet.`, { cause })
      : cause;
  } finally {
    clear();
  }
}

/** Shows a proposal, asks, runs it, and fails unless its end state was reached. */
export async function perform(
  cluster: Cluster,
  request: ActionRequest,
  options: PlanOptions,
  result: Outcome,
  interrupted: AbortSignal,
  { present, beforeRun }: Hooks = {},
): Promise<void> {
  const stepsOf = ({ steps }: Proposal) => steps.filter(({ name }) => !options.step || name === options.step);

  /** Returns why not, unless it may run. `--yes` is no answer to a stop: only naming the risk is. */
  async function objection(proposal: Proposal): Promise<string | undefined> {
    const steps = stepsOf(proposal);
    Object.assign(result, present?.(proposal), { steps: pending(steps), concerns: proposal.concerns });
    if (!present) reportGoing(proposal);
    steps.forEach(({ name, title }, index) => report(`${index + 1}. ${name}: ${title}`));
    reportConcerns(proposal.concerns);
    const open = unaccepted(proposal.concerns, options.accept ?? []);
    if (open.length > 0) return isRefused(proposal) ? 'It was refused, as said above.' : howToAccept(open);
    if (options.dryRun || steps.length === 0) return undefined;
    if (!options.yes && !(await agrees('Go ahead?', interrupted))) return 'Answer y, or pass --yes.';
    await beforeRun?.(cluster, interrupted);
    return undefined;
  }

  const session = sessionOf(options, result, interrupted, async (rest) => {
    report('The cluster has changed meanwhile. This is what is left to do:');
    const reason = await objection(rest);
    if (reason) report(reason);
    return !reason;
  });
  let proposal = await within(cluster, options, interrupted, (bound) => propose(bound, request));
  for (let shown = 1; ; shown++) {
    const reason = await objection(proposal);
    if (reason) throw new Error(`Nothing was changed. ${reason}`);
    if (options.dryRun || stepsOf(proposal).length === 0) {
      result.ok = true;
      return report(options.dryRun ? 'Dry run: nothing was changed.' : 'There is nothing to do.');
    }
    const ending = await execute(cluster, proposal, session);
    if (ending.state !== 'changed') return conclude(ending, result);
    if (shown === MOST_PROPOSALS) throw new Error('Nothing was changed, because the cluster keeps changing.');
    report('The cluster has changed since that was shown. This is the plan now:');
    proposal = ending.proposal;
  }
}

function conclude(ending: Exclude<Ending, { state: 'changed' }>, result: Outcome): void {
  result.ok = ending.state === 'done';
  markRunning(result, result.ok ? 'done' : 'failed');
  if (ending.state === 'done') return report('Done.');
  const next = ending.unfinished.map(
    ({ namespace, packageName }) =>
      `Run "operator-hub resume ${packageName} -n ${namespace}" to finish it; "undo" and "discard" are the other choices.`,
  );
  throw new Error(sentences(ending.error.replace(/(?<![.!?])$/, '.'), ending.left, ...next));
}
