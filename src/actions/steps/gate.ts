import { liveLookup } from '../../kube/lookup.ts';
import { nameOf, trueCondition } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { approvalOf, GATE, gatedApproval, GENERATED_BY } from '../../olm/gate.ts';
import { InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { csvsQuery, findOperator, type Operator } from '../../olm/operators.ts';
import { installsFor, owns } from '../../olm/ownership.ts';
import { approvalObjection, currentPlan, isWaiting } from '../../olm/plans.ts';
import { statusOf } from '../../olm/status/operatorStatus.ts';
import type { InstallPlan, Subscription } from '../../olm/types.ts';
import { unaccepted, type Concern } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { approve } from '../approve.ts';
import { loadReview } from '../loadEvidence.ts';
import type { Run, StepOf } from '../plan.ts';
import { failureTimer, Hopeless, waitUntil } from './waiting.ts';

// How long OLM gets to show that a channel holds an upgrade after all.
const OPTIONAL_PLAN_MS = 15_000;

export class GateClosed extends Hopeless {
  readonly concerns: Concern[];

  constructor(concerns: Concern[]) {
    super(t('The plan was not approved.'));
    this.concerns = concerns;
  }
}

export const readNamespace = ({ client }: Pick<Run, 'client'>, namespace: string): Promise<Snapshot> =>
  readSnapshot(client, [
    csvsQuery(namespace),
    ...[Subscriptions, InstallPlans, OperatorGroups].map((kind) => ({ kind, namespace })),
  ]);

export function subscribed(
  snapshot: Snapshot,
  namespace: string,
  name: string,
): Operator & { subscription: Subscription } {
  const operator = findOperator(snapshot, namespace, name);
  if (!operator?.subscription) throw new Hopeless(t('Subscription {{name}} does not exist.', { name }));
  return { ...operator, subscription: operator.subscription };
}

/** Checks a waiting plan and approves that very revision, asking first if it would do harm. */
export async function passGate(run: Run, plan: InstallPlan, asker: string, alwaysAsk = false): Promise<void> {
  const review = await loadReview(liveLookup(run.client), plan, { asker });
  run.onReview?.(review);
  const stops = unaccepted(review.concerns, []);
  if ((stops.length > 0 || alwaysAsk) && !(await run.decide(review))) throw new GateClosed(stops);
  // The user may have taken long over it.
  run.signal.throwIfAborted();
  await approve(run.client, plan);
}

export async function gate(
  run: Run,
  { namespace, subscription: name, expect, alwaysAsk, outdated }: StepOf<'gate'>,
): Promise<void> {
  if (outdated) await run.client.delete(InstallPlans, { metadata: { namespace, name: outdated } });
  const started = Date.now();
  const giveUpOn = failureTimer();
  await waitUntil(run, async () => {
    const snapshot = await readNamespace(run, namespace);
    const operator = subscribed(snapshot, namespace, name);
    const { plan, csv, subscription } = operator;
    const isPending = plan && !plan.spec.approved;
    if (expect === 'install' && (csv ?? plan?.spec.approved)) return undefined;
    if (plan && isWaiting(plan) && !approvalObjection(snapshot, plan)) {
      await passGate(run, plan, name, alwaysAsk);
      return undefined;
    }
    const { state, message } = statusOf(operator, snapshot);
    giveUpOn(['failed', 'warning'].includes(state) && (!csv || isPending) ? message : undefined);
    const quiet = !isPending && !trueCondition(subscription, 'BundleUnpacking');
    if (expect === 'optional' && quiet && Date.now() - started > OPTIONAL_PLAN_MS) return undefined;
    return csv ? t('Waiting for OLM to make a plan.') : message;
  });
}

/** Sets the approval that the user chose, on the Subscription and on the dependencies that came with it. */
export async function openGate(
  run: Run,
  { namespace, subscription: name }: Pick<StepOf<'open-gate'>, 'namespace' | 'subscription'>,
) {
  await waitUntil(run, async () => {
    const snapshot = await readNamespace(run, namespace);
    const { subscription, plan, csv } = subscribed(snapshot, namespace, name);
    if (!gatedApproval(subscription)) return undefined;
    if (!csv && !plan?.spec.approved)
      throw new Hopeless(t('Its plan is not approved; the step "approval" does that.'));
    const phase = plan?.status?.phase;
    // Writing while OLM records the new CSV risks its own write, and then the CSV is an orphan.
    const busy =
      plan?.spec.approved &&
      phase !== 'Failed' &&
      (phase !== 'Complete' || !subscription.status?.installedCSV);
    if (busy) return t('Waiting for OLM to run the plan.');
    await setChosenApproval(run, snapshot, subscription);
    return undefined;
  });
}

async function setChosenApproval(
  { client }: Pick<Run, 'client'>,
  snapshot: Snapshot,
  subscription: Subscription,
): Promise<void> {
  const installPlanApproval = gatedApproval(subscription);
  if (!installPlanApproval) return;
  const { namespace, uid } = subscription.metadata;
  const ownPlans = snapshot
    .list(InstallPlans, namespace)
    .filter((plan) => installsFor(plan, subscription) && owns(subscription, plan));
  const dependencies = snapshot
    .list(Subscriptions, namespace)
    .filter(
      (other) =>
        ownPlans.map(nameOf).includes(other.metadata.annotations?.[GENERATED_BY] ?? '') &&
        other !== subscription,
    );
  for (const dependency of dependencies.filter((other) => approvalOf(other) !== installPlanApproval)) {
    await client.patch(Subscriptions, dependency, { spec: { installPlanApproval } });
  }
  await client.patch(Subscriptions, subscription, {
    metadata: { uid, annotations: { [GATE]: null } },
    spec: { installPlanApproval },
  });
}

export const allAutomatic = (snapshot: Snapshot, namespace: string): boolean =>
  snapshot.list(Subscriptions, namespace).every((subscription) => approvalOf(subscription) === 'Automatic');

/** OLM never releases a plan that it made while a Subscription was Manual, even once none is. */
export function planLeftWaiting(snapshot: Snapshot, namespace: string): InstallPlan | undefined {
  const plan = currentPlan(snapshot, namespace);

  return plan && allAutomatic(snapshot, namespace) && isWaiting(plan) && !approvalObjection(snapshot, plan)
    ? plan
    : undefined;
}
