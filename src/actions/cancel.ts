import type { KubeClient } from '../kube/client.ts';
import { nameOf } from '../kube/objects.ts';
import { GATE, gatedApproval } from '../olm/gate.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { findOperator } from '../olm/operators.ts';
import { installsFor } from '../olm/ownership.ts';
import { isWaiting } from '../olm/plans.ts';
import { isPlanRunning } from '../olm/status/installPlan.ts';
import { t } from '../text/translate.ts';
import { openGateStep } from './gateSteps.ts';
import { forgetIntent, type IntentOf } from './intent.ts';
import type { Plan, Step } from './plan.ts';
import { planClearingStep, removalStep } from './removal/steps.ts';
import { readNamespace } from './steps/gate.ts';

/**
 * Ends an install or a change that is at the gate. Before approval it is undone, as a Manual Subscription
 * would hold up its neighbours. After approval it is only given the approval that was chosen.
 */
export async function planCancel(client: KubeClient, intent: IntentOf<'install' | 'change'>): Promise<Plan> {
  const { namespace, packageName } = intent;
  const snapshot = await readNamespace({ client }, namespace);
  const { subscription, csv, plan } = findOperator(snapshot, namespace, intent.subscription) ?? {};
  const atGate = subscription && gatedApproval(subscription) ? subscription : undefined;
  const finish = forgetIntent(intent);
  if (subscription && !atGate) return { steps: [finish] };
  const approved = intent.action === 'install' ? (csv ?? plan?.spec.approved) : isPlanRunning(plan);
  if (atGate && approved)
    return { steps: [openGateStep({ namespace, subscription: nameOf(atGate) }), finish] };
  const waiting = snapshot
    .list(InstallPlans, namespace)
    .filter((found) => atGate && isWaiting(found) && installsFor(found, atGate))
    .map((object) => ({ kind: InstallPlans, object }));

  if (intent.action === 'change') {
    const patch = { metadata: { annotations: { [GATE]: null } }, spec: { channel: null, ...intent.before } };
    const revert: Step[] = atGate
      ? [
          {
            name: 'subscription',
            title: t('Put its channel and approval back'),
            do: 'patch',
            kind: Subscriptions,
            object: atGate,
            patch,
          },
        ]
      : [];
    const sameChannel = atGate?.spec.channel === intent.before.channel;
    return {
      steps: [
        ...revert,
        ...removalStep('plans', t('Delete the plan that waits'), sameChannel ? [] : waiting),
        finish,
      ],
    };
  }
  const isAlone =
    snapshot.list(Subscriptions, namespace).every((other) => other === atGate) &&
    snapshot.list(Csvs, namespace).length === 0;
  const group = intent.makesGroup && isAlone ? snapshot.get(OperatorGroups, namespace, namespace) : undefined;
  return {
    steps: [
      ...removalStep(
        'subscription',
        t('Delete the Subscription'),
        atGate ? [{ kind: Subscriptions, object: atGate }] : [],
      ),
      planClearingStep({ namespace, packageName, csvNames: [intent.csv] }),
      ...removalStep(
        'operator-group',
        t('Delete the OperatorGroup that was made for it'),
        group ? [{ kind: OperatorGroups, object: group }] : [],
      ),
      finish,
    ],
  };
}
