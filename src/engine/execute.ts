import type { KubeClient } from '../kube/client.ts';
import { pause } from '../kube/pause.ts';
import { hasCode, messageOf } from '../kube/transport.ts';
import { readNamespace } from '../observer/readNamespace.ts';
import { describeAction, harmOf, type PackageIn } from '../olm/intents.ts';
import { unaccepted } from '../review/concern.ts';
import { sentences, t } from '../text/translate.ts';
import { boundClient, deadline } from './boundClient.ts';
import { isAsShown, isPartOf } from './difference.ts';
import { Hopeless, LostHold, mayPass, Moved } from './errors.ts';
import { Holds } from './holds.ts';
import { uidOf, type Step, type StepName } from './plan.ts';
import { proposalOf, type Cluster, type Drafter, type Proposal } from './proposal.ts';
import type { ActionRequest } from './request.ts';
import { LEAVE, type Question, type Run, type RunEvent } from './run.ts';
import { runStep } from './steps/runStep.ts';
import { TIMINGS } from './timings.ts';

/** Whoever runs an action: a page or a command. */
export interface Session {
  where: 'page' | 'terminal';
  /** Cancels the action, which is then undone where that is safe. With the reason `LEAVE`, it is left to be resumed. */
  signal: AbortSignal;
  timeoutMs: number;
  emit: (event: RunEvent) => void;
  decide: (question: Question) => Promise<boolean>;
  /** Asked when the cluster has changed halfway, and the rest holds something that the user has not agreed to. */
  confirm: (rest: Proposal) => Promise<boolean>;
  /** Runs only this step, and never undoes it. */
  only?: StepName;
  /** For a page that goes on to show the operator's health by itself. */
  skipReadiness?: boolean;
}

export type Ending =
  | { state: 'done'; left?: string }
  /** Nothing was written. The user has to see this proposal, and agree again. */
  | { state: 'changed'; proposal: Proposal }
  | {
      state: 'failed' | 'cancelled';
      error: string;
      step?: StepName;
      /** What is true now. */
      left: string;
      /** The intents that remain, to be resumed, undone or discarded. */
      unfinished: PackageIn[];
      /** What would take back a change that was made and has no intent. */
      undo?: ActionRequest;
    };

// How often one run follows a cluster that keeps changing.
const MOST_MOVES = 5;
const MOST_ATTEMPTS = 4;

const onlyWaits = (step: Step) =>
  ['await-ready', 'await-extension', 'await-source', 'recheck', 'finish'].includes(step.do);

/** Runs a proposal that the user has agreed to, with the guarantees of docs/architecture.md. It never rejects. */
export const executeWith = (
  cluster: Cluster,
  drafter: Drafter,
  proposal: Proposal,
  session: Session,
): Promise<Ending> => new Execution(cluster, drafter, proposal, session).run();

class Execution {
  private readonly cluster: Cluster;
  private readonly drafter: Drafter;
  private readonly session: Session;
  private readonly holds: Holds;
  private readonly copies = new Set<string>();
  private agreed: Proposal;
  /** From the one that runs now. */
  private remaining: Step[] = [];
  /** Whether anything but an intent has been written, or may have been. */
  private wrote = false;

  constructor(cluster: Cluster, drafter: Drafter, proposal: Proposal, session: Session) {
    this.cluster = cluster;
    this.drafter = drafter;
    this.agreed = proposal;
    this.session = session;
    this.holds = new Holds(session.where);
  }

  async run(): Promise<Ending> {
    const { signal, clear } = deadline(this.session.timeoutMs, this.session.signal);
    const client = boundClient(this.cluster.client, { signal });
    // A renewal that fails needs no answer: the check before the next write tells whether the hold was lost.
    const renewing = setInterval(() => void this.holds.renew(client).catch(() => undefined), TIMINGS.renewal);
    let failure: unknown;
    try {
      return await this.follow(client, signal);
    } catch (error) {
      failure = error;
    } finally {
      clearInterval(renewing);
      clear();
    }
    return this.afterFailure(failure, signal);
  }

  private propose(client: KubeClient, request: ActionRequest): Promise<Proposal> {
    return proposalOf({ ...this.cluster, client }, this.drafter, request, this.holds.id);
  }

  /** Proposes and runs, again each time that a step finds the cluster changed. */
  private async follow(client: KubeClient, signal: AbortSignal): Promise<Ending> {
    const { only, skipReadiness, confirm } = this.session;
    for (let moves = 0; ; moves++) {
      const next = await retrying(signal, () => this.propose(client, this.agreed.request));
      const hasBegun = this.wrote || this.holds.held.length > 0;
      if (!hasBegun && !isAsShown(next, this.agreed)) return { state: 'changed', proposal: next };
      const refusals = next.concerns.filter(({ level }) => level === 'refusal');
      if (refusals.length > 0) throw new Hopeless(sentences(...refusals.map(({ message }) => message)));
      if (hasBegun && !isPartOf(next, this.agreed) && !(await untilAborted(confirm(next), signal)))
        throw new Hopeless(t('The cluster changed meanwhile, and the rest was not agreed to.'));
      this.agreed = next;
      const steps = next.steps.filter(({ name }) =>
        only ? name === only : !(skipReadiness && name === 'readiness'),
      );
      try {
        this.session.emit({ type: 'plan', steps });
        await this.runSteps(next, steps, signal);
        if (this.holds.held.length > 0) await retrying(signal, () => this.holds.release(client));
        return { state: 'done', left: next.leaves };
      } catch (error) {
        if (!(error instanceof Moved) || moves === MOST_MOVES) throw error;
      }
    }
  }

  private async runSteps(
    proposal: Proposal,
    steps: Step[],
    signal: AbortSignal,
    isCleanUp = false,
  ): Promise<void> {
    const { holds, session } = this;
    const bounds = { signal, requestMs: isCleanUp ? TIMINGS.cleanUpRequest : undefined };
    const unchecked = boundClient(this.cluster.client, bounds);
    const write = async (send: () => Promise<Response>) => {
      await holds.check(unchecked);
      const wroteBefore = this.wrote;
      this.wrote = true;
      const response = await send();
      if (response.status >= 400 && response.status < 500) this.wrote = wroteBefore;
      return response;
    };
    const run: Run = {
      client: boundClient(this.cluster.client, { ...bounds, write }),
      store: this.cluster.store,
      signal,
      emit: isCleanUp ? () => undefined : session.emit,
      decide: (question) =>
        isCleanUp ? Promise.resolve(false) : untilAborted(session.decide(question), signal),
      saveIntent: (intent) => holds.save(unchecked, intent),
      finish: (target) => holds.finish(unchecked, target),
      agreed: new Set(proposal.goes.map(({ object }) => uidOf(object))),
      copies: this.copies,
    };
    await retrying(signal, () => holds.enter(unchecked, proposal.holds));
    for (const [index, step] of steps.entries()) {
      if (!isCleanUp) this.remaining = steps.slice(index);
      run.emit({ type: 'step', step });
      await retrying(signal, () => runStep(run, step));
    }
  }

  private async afterFailure(failure: unknown, ended: AbortSignal): Promise<Ending> {
    const { session } = this;
    const [step] = this.remaining;
    const reason = messageOf(failure);
    const ending = {
      state: session.signal.aborted ? ('cancelled' as const) : ('failed' as const),
      error: step ? t('Step "{{name}}" did not finish. {{reason}}', { name: step.name, reason }) : reason,
      step: step?.name,
    };
    if (failure instanceof LostHold)
      return { ...ending, left: t('Nothing more was changed from here.'), unfinished: [] };
    // After a timeout or a broken link, the action may yet be on its way to success.
    const mayUndo = session.signal.aborted
      ? session.signal.reason !== LEAVE
      : !ended.aborted && !mayPass(failure);
    const { signal, clear } = deadline(TIMINGS.cleanUp);
    try {
      return { ...ending, ...(await this.cleanUp(signal, mayUndo && !session.only)) };
    } catch (error) {
      const untouched = !this.wrote && !step;
      const left = untouched
        ? t('Nothing was changed.')
        : t('Cleaning up failed too. {{reason}}', { reason: messageOf(error) });
      return {
        ...ending,
        left,
        unfinished: this.holds.held,
        undo: this.wrote ? this.agreed.undo : undefined,
      };
    } finally {
      clear();
    }
  }

  private async cleanUp(signal: AbortSignal, mayUndo: boolean) {
    const { holds, agreed, remaining, wrote } = this;
    const client = boundClient(this.cluster.client, { signal, requestMs: TIMINGS.cleanUpRequest });
    const twice = <T>(attempt: () => Promise<T>) => retrying(signal, attempt, 2);
    const mine = await holds.stillMine(client);
    const isWhole = remaining.length > 0 && remaining.every(onlyWaits) && !this.session.only;
    const left: (string | undefined)[] = [];

    for (const { namespace, packageName } of mine) {
      const target = { namespace, packageName };
      if (isWhole || (!wrote && holds.began(target))) await twice(() => holds.finish(client, target));
      // These only end an action that another run began, so to give up on one is no request to undo that.
      else if (mayUndo && !['approve', 'undo', 'discard'].includes(agreed.request.action))
        left.push(await this.undo(client, signal, { action: 'undo', ...target }));
    }
    const undone = wrote && mayUndo && agreed.undo ? await this.undo(client, signal, agreed.undo) : undefined;
    const unfinished = await twice(() => holds.release(client));
    for (const each of unfinished) {
      const harm = harmOf(each, await readNamespace(client, each.namespace));
      left.push(t('{{action}} has not finished.', { action: describeAction(each) }), harm);
    }
    const stays = isWhole ? t('All its changes were made, and stay.') : t('What it had changed stays.');
    const leftWithoutIntent = wrote ? stays : t('Nothing was changed.');
    return {
      left: sentences(...left, undone) || leftWithoutIntent,
      unfinished: unfinished.map(({ namespace, packageName }) => ({ namespace, packageName })),
      undo: wrote && !undone ? agreed.undo : undefined,
    };
  }

  /** Returns what that leaves, or undefined if it needs a person's say. */
  private async undo(
    client: KubeClient,
    signal: AbortSignal,
    request: ActionRequest,
  ): Promise<string | undefined> {
    const accepted = this.agreed.concerns
      .map(({ code }) => code)
      .filter((code) => ['gitops', 'dependents'].includes(code));
    for (let moves = 0; ; moves++) {
      const proposal = await this.propose(client, request);
      if (unaccepted(proposal.concerns, accepted).length > 0) return undefined;
      if (moves === 0) this.session.emit({ type: 'undo' });
      try {
        await this.runSteps(proposal, proposal.steps, signal, true);
        return proposal.leaves;
      } catch (error) {
        if (!(error instanceof Moved) || moves === MOST_MOVES) throw error;
      }
    }
  }
}

/** Every step checks its own effect, so one whose reply was lost can simply run again. */
async function retrying<T>(
  signal: AbortSignal,
  attempt: () => Promise<T>,
  attempts = MOST_ATTEMPTS,
): Promise<T> {
  for (let made = 1; ; made++) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!mayPass(error) || made === attempts) throw error;
      if (!hasCode(error, 409)) await pause(TIMINGS.retry, signal);
    }
  }
}

const untilAborted = (answer: Promise<boolean>, signal: AbortSignal) =>
  new Promise<boolean>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
    answer.then(resolve, reject);
  });
