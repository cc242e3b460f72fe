import type { OnSubscription, Prerequisite, Step, StepOf } from '../engine/plan.ts';
import { nameOf, namespaceOf } from '../kube/objects.ts';
import { GATE } from '../olm/gate.ts';
import type { PackageIn } from '../olm/intents.ts';
import { Subscriptions } from '../olm/kinds.ts';
import type { Subscription } from '../olm/types.ts';
import { t } from '../text/translate.ts';

const needsSubscription = ({ namespace, subscription }: OnSubscription): Prerequisite[] => [
  { step: 'subscription', kind: Subscriptions, namespace, name: subscription },
];

export const openGateStep = (target: OnSubscription): Step => ({
  name: 'upgrades',
  title: t('Set the approval that was chosen for upgrades'),
  do: 'open-gate',
  ...target,
  needs: needsSubscription(target),
});

/** The two steps that follow a Subscription's being set to Manual for the gate. */
export const gateSteps = (
  target: OnSubscription,
  options: Pick<StepOf<'gate'>, 'expect' | 'alwaysAsk' | 'mayNarrow' | 'outdated'>,
): [Step, Step] => [
  {
    name: 'approval',
    title: t("Check OLM's plan against the cluster, and approve it"),
    do: 'gate',
    ...target,
    ...options,
    needs: needsSubscription(target),
  },
  openGateStep(target),
];

export const readinessStep = (target: OnSubscription): Step => ({
  name: 'readiness',
  title: t('Wait until its CSV, CRDs and pods are ready'),
  do: 'await-ready',
  ...target,
  needs: needsSubscription(target),
});

export const targetOf = (subscription: Subscription): OnSubscription & PackageIn => ({
  namespace: namespaceOf(subscription),
  subscription: nameOf(subscription),
  packageName: subscription.spec.name,
});

/** Once its plan has been checked, it becomes Automatic. */
export const holdStep = (subscription: Subscription): Step => ({
  name: 'hold',
  title: t('Make {{name}} Manual until its plan has been checked', { name: nameOf(subscription) }),
  do: 'patch',
  kind: Subscriptions,
  object: subscription,
  patch: { metadata: { annotations: { [GATE]: 'Automatic' } }, spec: { installPlanApproval: 'Manual' } },
});

/** As a later step will find it. */
export const withSpec = (subscription: Subscription, spec: Partial<Subscription['spec']>): Subscription => ({
  ...subscription,
  spec: { ...subscription.spec, ...spec },
});
