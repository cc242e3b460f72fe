import { gitOpsConcern } from '../../engine/gitOps.ts';
import { intentOf } from '../../engine/intent.ts';
import { finishStep, uidOf } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { reviewForApproval } from '../../engine/steps/gating/review.ts';
import { subscribed } from '../../engine/steps/subscribed.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { approvalObjection, holds, isWaiting } from '../../olm/classic/plans.ts';
import { gatedApproval } from '../../olm/gate.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { note, refusal, type Concern } from '../../review/concern.ts';
import { textAt } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { openGateStep, readinessStep, targetOf } from '../gateSteps.ts';

/** Proposes approving the InstallPlan that is named, or the one that an operator waits for. */
export async function draftApproval(
  context: Context,
  { namespace, name, plan: planName }: RequestOf<'approve'>,
): Promise<Draft> {
  const snapshot = await readNamespace(context.client, namespace);
  const asker = name === undefined ? undefined : subscribed(snapshot, namespace, name);
  const plan = planName === undefined ? asker?.plan : snapshot.get(InstallPlans, planName, namespace);
  const served = asker
    ? [asker.subscription]
    : snapshot.list(Subscriptions, namespace).filter(({ status }) => plan && holds(plan, status?.currentCSV));
  const after = await Promise.all(served.map((subscription) => followUp(context, subscription)));
  const common = { steps: after.flatMap(({ steps }) => steps), holds: after.map(({ hold }) => hold) };
  if (!plan || !isWaiting(plan)) {
    const concern = plan?.spec.approved ? note : refusal;
    const message = t('No plan of {{name}} waits for approval.', { name: name ?? planName });
    return { ...common, concerns: [concern('nothing-waits', message)] };
  }
  const objection = approvalObjection(snapshot, plan);
  if (objection) return refused('not-approvable', objection);
  const review = await reviewForApproval(context.client, plan, asker?.name);
  const title = t('Approve InstallPlan {{name}}', { name: nameOf(plan) });
  return {
    ...common,
    review,
    steps: [{ name: 'approval', title, do: 'approve', plan }, ...common.steps],
    concerns: [
      ...review.concerns,
      ...served.flatMap((each) => heldByOldVersion(snapshot, each)),
      ...gitOpsConcern(plan, { spec: { approved: true } }),
    ],
  };
}

/** Approving also finishes an action that has nothing else left to do. */
async function followUp(context: Context, subscription: Subscription) {
  const target = targetOf(subscription);
  const found = await context.unfinished(target);
  const isAtGate = gatedApproval(subscription) !== undefined;
  const [change, reinstall] = [intentOf(found, 'change'), intentOf(found, 'reinstall')];
  const continues =
    found?.action === 'install' ||
    (change !== undefined &&
      !change.config &&
      [undefined, subscription.spec.channel].includes(change.channel)) ||
    // A reinstall opens its gate only once the edits are back.
    (reinstall !== undefined && !isAtGate && !reinstall.oldUids.includes(uidOf(subscription)));
  return {
    hold: { ...target, continues },
    steps: [
      ...(isAtGate ? [openGateStep(target)] : []),
      ...(continues ? [finishStep(target)] : []),
      readinessStep(target),
    ],
  };
}

/** OLM replaces only a CSV that has succeeded, unless the OperatorGroup lets it fail forward. */
function heldByOldVersion(snapshot: Snapshot, subscription: Subscription): Concern[] {
  const namespace = namespaceOf(subscription);
  const csv = snapshot.get(Csvs, subscription.status?.installedCSV, namespace);
  const failsForward = snapshot
    .list(OperatorGroups, namespace)
    .some((group) => textAt(group, 'spec', 'upgradeStrategy')?.endsWith('FailForward'));
  if (!csv || csv.status?.phase === 'Succeeded' || failsForward) return [];
  const message = t(
    '{{name}} has not succeeded, and OLM starts no newer version until it has. If only the newer one can run, uninstall this one and install that; instances stay.',
    { name: nameOf(csv) },
  );
  return [note('cause-remains', message)];
}
