import { Subscriptions } from '../olm/kinds.ts';
import { t } from '../text/translate.ts';
import type { Prerequisite, Step, StepOf } from './plan.ts';

interface Target {
  namespace: string;
  subscription: string;
}

const needsSubscription = ({ namespace, subscription }: Target): Prerequisite[] => [
  { step: 'subscription', kind: Subscriptions, namespace, name: subscription },
];

export const openGateStep = (target: Target): Step => ({
  name: 'upgrades',
  title: t('Set the approval that was chosen for upgrades'),
  do: 'open-gate',
  ...target,
  needs: needsSubscription(target),
});

/** The two steps that follow a Subscription's being set to Manual for the gate. */
export const gateSteps = (
  target: Target,
  options: Pick<StepOf<'gate'>, 'expect' | 'alwaysAsk' | 'outdated'>,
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

export const readinessStep = (target: Target): Step => ({
  name: 'readiness',
  title: t('Wait until its CSV, CRDs and pods are ready'),
  do: 'await-ready',
  ...target,
  needs: needsSubscription(target),
});
