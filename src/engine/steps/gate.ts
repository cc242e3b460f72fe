import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf, namespaceOf, trueCondition } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { installsFor, owns } from '../../olm/classic/ownership.ts';
import { approvalObjection, currentPlan, isWaiting } from '../../olm/classic/plans.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import { approvalOf, GATE, gatedApproval, GENERATED_BY } from '../../olm/gate.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../olm/types.ts';
import { unaccepted, type Concern } from '../../review/concern.ts';
import type { Review } from '../../review/review.ts';
import { surprisesIn } from '../../review/surprises.ts';
import { t } from '../../text/translate.ts';
import { Hopeless, Moved } from '../errors.ts';
import { findUnfinished } from '../intent.ts';
import { uidOf, type OnSubscription, type StepOf } from '../plan.ts';
import { lastingFor, waitUntil, type Run } from '../run.ts';
import { TIMINGS } from '../timings.ts';
import { approve } from './approve.ts';
import { narrowGroup } from './gating/narrow.ts';
import { alsoAtGate, firstToAnswer, wantedCsv } from './gating/neighbours.ts';
import { reviewForApproval } from './gating/review.ts';
import { subscribed } from './subscribed.ts';
import { healthJudge } from './waiting/health.ts';
import { TOUCHED } from './waiting/recheck.ts';

/** Checks a waiting plan and approves that very revision, asking first if it would do harm. False if it has changed meanwhile. */
export const passGate = async (run: Run, plan: InstallPlan, asker: string): Promise<boolean> =>
  approveReviewed(run, await reviewForApproval(run.client, plan, asker), asker);

const hasStops = ({ concerns }: Review) => unaccepted(concerns, []).length > 0;

async function approveReviewed(
  run: Run,
  checked: Review,
  asker: string,
  { surprises = [], alwaysAsk = false }: { surprises?: Concern[]; alwaysAsk?: boolean } = {},
): Promise<boolean> {
  const { plan } = checked;
  const review = { ...checked, concerns: [...checked.concerns, ...surprises] };
  const asks = hasStops(checked) || surprises.length > 0 || alwaysAsk;
  if (asks && !(await stillWaits(run, plan))) return false;
  run.emit({ type: 'review', review });
  if (asks) {
    if (!(await run.decide({ concerns: review.concerns, review })))
      throw new Hopeless(t('The plan was not approved.'));
    // The user may have taken long over it, and what the plan would overwrite may have changed.
    const latest = await reviewForApproval(run.client, plan, asker);
    if (!isSameJson(latest.concerns, checked.concerns)) return false;
  }
  return approve(run.client, plan).then(
    () => true,
    (error: unknown) => {
      if (error instanceof Moved) return false;
      throw error;
    },
  );
}

/** A neighbour may have approved the plan, or withdrawn from it, while it was being checked. */
async function stillWaits({ client }: Run, plan: InstallPlan): Promise<boolean> {
  const snapshot = await readNamespace(client, namespaceOf(plan));
  const live = snapshot.get(InstallPlans, nameOf(plan), namespaceOf(plan));
  return live !== undefined && isWaiting(live) && !approvalObjection(snapshot, live);
}

/** A reinstall brings back the rights that the operator had a moment ago. */
async function unexpected(run: Run, review: Review, ours: Subscription, others: Subscription[]) {
  const surprises = surprisesIn(review, others.map(wantedCsv));
  if (surprises.length === 0) return [];
  const found = await findUnfinished(run.client, {
    namespace: namespaceOf(ours),
    packageName: ours.spec.name,
  });
  const operators = review.operators.filter(({ reason }) => reason !== 'asked');
  return found?.action === 'reinstall'
    ? surprisesIn({ ...review, operators }, others.map(wantedCsv))
    : surprises;
}

export async function gate(
  run: Run,
  { namespace, subscription: name, expect, alwaysAsk, outdated, mayNarrow }: StepOf<'gate'>,
): Promise<void> {
  if (outdated) await run.client.delete(InstallPlans, { metadata: { namespace, name: outdated } });
  const [isSlow, isOverdue] = [lastingFor(TIMINGS.firstOpinion), lastingFor(TIMINGS.optionalPlan)];
  const judge = healthJudge({ namespace, name });
  let tried: string | undefined;
  await waitUntil(run, async (client, again) => {
    const snapshot = await readNamespace(client, namespace);
    const { plan, csv, subscription } = subscribed(snapshot, namespace, name);
    const isPending = plan && !plan.spec.approved;
    if (expect === 'install' && (csv ?? plan?.spec.approved)) return undefined;
    // The reply to our own approval was lost, or someone else has approved it.
    if (plan?.spec.approved && (uidOf(plan) === tried || isPlanRunning(plan))) return undefined;
    if (plan && isWaiting(plan) && !approvalObjection(snapshot, plan)) {
      tried = uidOf(plan);
      const review = await reviewForApproval(run.client, plan, name);
      if (mayNarrow && (await narrowGroup(run, snapshot, review))) {
        again(TIMINGS.poll);
        return t('Waiting for OLM to take note of the OperatorGroup.');
      }
      const others = await alsoAtGate(run.client, snapshot, plan, name);
      const surprises = await unexpected(run, review, subscription, others);
      const first =
        (hasStops(review) || surprises.length > 0) &&
        (await firstToAnswer(run.client, plan, subscription, others));
      if (first) {
        again(TIMINGS.renewal);
        return t(
          'Waiting for whoever is installing {{csv}} to approve or cancel: OLM has made one plan for both.',
          {
            csv: wantedCsv(first),
          },
        );
      }
      if (await approveReviewed(run, review, name, { surprises, alwaysAsk })) return undefined;
      again(0);
    }
    const quiet = !isPending && !trueCondition(subscription, 'BundleUnpacking');
    if (expect === 'optional' && isOverdue(true, again) && quiet) return undefined;
    const waiting = t('Waiting for OLM to make a plan.');
    if (!isSlow(true, again)) return waiting;
    // What is wrong with the version that runs is no reason to give up on the next.
    const health = await judge(client, again, ({ running }) => !csv || running || isPending === true);
    return csv && !health.definite ? waiting : health.message;
  });
}

/** A patch of a Subscription's metadata, which leaves no mark of ours on it. */
export const GATE_OPENED = { annotations: { [GATE]: null }, labels: { [TOUCHED]: null } };

/** Sets the approval that the user chose, on the Subscription and on the dependencies that came with it. */
export async function openGate(run: Run, { namespace, subscription: name }: OnSubscription): Promise<void> {
  await waitUntil(run, async (client) => {
    const snapshot = await readNamespace(client, namespace);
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
    metadata: { uid, ...GATE_OPENED },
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
