import type { KubeClient } from '../kube/client.ts';
import { liveLookup } from '../kube/lookup.ts';
import { nameOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { gatedApproval } from '../olm/gate.ts';
import { InstallPlans, Subscriptions } from '../olm/kinds.ts';
import { approvalObjection, holds, isWaiting } from '../olm/plans.ts';
import type { InstallPlan, Subscription } from '../olm/types.ts';
import { note, refusal } from '../review/concern.ts';
import type { Review } from '../review/review.ts';
import { t } from '../text/translate.ts';
import { openGateStep, readinessStep } from './gateSteps.ts';
import { gitOpsConcern } from './gitOps.ts';
import { findIntent, forgetIntent, unfinishedRefusal } from './intent.ts';
import { loadReview } from './loadEvidence.ts';
import type { Proposal, Step } from './plan.ts';
import { readNamespace, subscribed } from './steps/gate.ts';

type Approval = Proposal & { review?: Review };

/** Of the plan that an operator waits for. */
export async function proposeApproval(
  client: KubeClient,
  namespace: string,
  name: string,
): Promise<Approval> {
  const snapshot = await readNamespace({ client }, namespace);
  const { plan, subscription } = subscribed(snapshot, namespace, name);
  if (plan && isWaiting(plan)) return propose(client, snapshot, plan, nameOf(subscription));
  const { steps, concerns } = await followUp(client, subscription);
  const concern = plan?.spec.approved ? note : refusal;
  return {
    plan: { steps },
    concerns: [...concerns, concern('nothing-waits', t('No plan of {{name}} waits for approval.', { name }))],
  };
}

/** Of a plan by its name, on behalf of one Subscription or of all that it installs for. */
export async function proposeApprovalOf(
  client: KubeClient,
  namespace: string,
  name: string,
  asker?: string,
): Promise<Approval> {
  const snapshot = await readNamespace({ client }, namespace);
  const plan = snapshot.get(InstallPlans, name, namespace);
  if (!plan) throw new Error(t('There is no such plan'));
  return propose(client, snapshot, plan, asker);
}

async function propose(
  client: KubeClient,
  snapshot: Snapshot,
  plan: InstallPlan,
  asker: string | undefined,
): Promise<Approval> {
  const objection = approvalObjection(snapshot, plan);
  if (objection) return { plan: { steps: [] }, concerns: [refusal('not-approvable', objection)] };
  const served = snapshot
    .list(Subscriptions, plan.metadata.namespace)
    .filter((subscription) =>
      asker ? nameOf(subscription) === asker : holds(plan, subscription.status?.currentCSV),
    );
  const [review, ...after] = await Promise.all([
    loadReview(liveLookup(client), plan, { asker }),
    ...served.map((subscription) => followUp(client, subscription)),
  ]);
  const approval: Step = {
    name: 'approval',
    title: t('Approve InstallPlan {{name}}', { name: nameOf(plan) }),
    do: 'approve',
    plan,
  };
  return {
    review,
    plan: { steps: [approval, ...after.flatMap(({ steps }) => steps)] },
    concerns: [
      ...after.flatMap(({ concerns }) => concerns),
      ...review.concerns,
      ...gitOpsConcern(plan, { spec: { approved: true } }),
    ],
  };
}

/** Approving also finishes an install or a change that was left at the gate. */
async function followUp(client: KubeClient, subscription: Subscription) {
  const target = { namespace: subscription.metadata.namespace ?? '', subscription: nameOf(subscription) };
  const intent = await findIntent(client, target.namespace, subscription.spec.name);
  if (intent?.action === 'reinstall' || intent?.action === 'uninstall')
    return { steps: [], concerns: [unfinishedRefusal(intent)] };
  return {
    steps: [
      ...(gatedApproval(subscription) ? [openGateStep(target)] : []),
      ...(intent ? [forgetIntent(intent)] : []),
      readinessStep(target),
    ],
    concerns: [],
  };
}
