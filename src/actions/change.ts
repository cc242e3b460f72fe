import { nameOf, namespaceOf } from '../kube/objects.ts';
import { approvalOf, chosenApproval, GATE } from '../olm/gate.ts';
import { Subscriptions } from '../olm/kinds.ts';
import type { Operator } from '../olm/operators.ts';
import { isWaiting } from '../olm/plans.ts';
import type { Approval, Subscription } from '../olm/types.ts';
import type { UpgradePath } from '../olm/upgradePath.ts';
import { note } from '../review/concern.ts';
import { t } from '../text/translate.ts';
import { gateSteps, readinessStep } from './gateSteps.ts';
import { gitOpsConcern } from './gitOps.ts';
import { forgetIntent, saveIntent, type IntentOf } from './intent.ts';
import type { Proposal, Step, StepOf } from './plan.ts';
import { releasedUpgrades } from './removal/concerns.ts';

/** A merge patch of the Subscription's spec. */
export interface Change {
  channel?: string;
  installPlanApproval?: Approval;
  config?: object;
}

interface Context {
  operator: Operator & { subscription: Subscription };
  neighbours: Subscription[];
  /** In the channel that it will follow. */
  path?: UpgradePath;
}

// A resolution that began while it was Automatic would approve the new channel's plan by itself.
export const RESOLUTION_MS = 5000;

export const changeIntent = (subscription: Subscription, channel?: string): IntentOf<'change'> => ({
  format: 1,
  action: 'change',
  namespace: namespaceOf(subscription),
  packageName: subscription.spec.name,
  subscription: nameOf(subscription),
  before: { channel: subscription.spec.channel, installPlanApproval: chosenApproval(subscription) },
  channel,
});

/** Once its plan has been checked, it becomes Automatic. */
export const holdStep = (subscription: Subscription): Step => ({
  name: 'hold',
  title: t('Make {{name}} Manual for the gate', { name: nameOf(subscription) }),
  do: 'patch',
  kind: Subscriptions,
  object: subscription,
  patch: { metadata: { annotations: { [GATE]: 'Automatic' } }, spec: { installPlanApproval: 'Manual' } },
});

/** A change that lets OLM upgrade by itself passes the gate. Under Manual, the plan waits for review anyway. */
export function proposeChange({ operator, neighbours, path }: Context, change: Change): Proposal {
  const { subscription, plan } = operator;
  const approval = change.installPlanApproval ?? chosenApproval(subscription);
  const becomesAutomatic = approval === 'Automatic' && approvalOf(subscription) === 'Manual';
  const concerns = [
    ...gitOpsConcern(subscription, { spec: change }),
    ...(becomesAutomatic ? releasedUpgrades(subscription, neighbours) : []),
    ...(change.channel && path && ['none', 'unknown'].includes(path.kind)
      ? [note('no-upgrade-path', noPathWarning(path))]
      : []),
  ];
  const write = (patch: object): StepOf<'patch'> => ({
    name: 'subscription',
    title: change.channel
      ? t('Switch to channel {{channel}}', { channel: change.channel })
      : t('Change the Subscription'),
    do: 'patch',
    kind: Subscriptions,
    object: subscription,
    patch,
  });
  const upgradeWaits = plan !== undefined && isWaiting(plan);
  const mayUpgrade = change.channel
    ? !['at-head', 'none'].includes(path?.kind ?? '')
    : becomesAutomatic && upgradeWaits;
  const target = { namespace: operator.namespace, subscription: operator.name };
  if (approval === 'Manual' || !mayUpgrade) {
    return {
      concerns,
      plan: { steps: [write({ spec: change }), ...(becomesAutomatic ? [readinessStep(target)] : [])] },
    };
  }
  const intent = changeIntent(subscription, change.channel);
  const expect = !change.channel || path?.kind === 'listed' || path?.kind === 'skip' ? 'upgrade' : 'optional';
  const steps = [
    saveIntent(intent),
    holdStep(subscription),
    {
      ...write({ spec: { ...change, installPlanApproval: 'Manual' } }),
      afterMs: change.channel ? RESOLUTION_MS : 0,
    },
    ...gateSteps(target, { expect, outdated: change.channel && upgradeWaits ? nameOf(plan) : undefined }),
    readinessStep(target),
    forgetIntent(intent),
  ];
  return { concerns, plan: { steps } };
}

export const noPathWarning = ({ kind }: UpgradePath): string =>
  kind === 'none'
    ? t('This channel holds nothing newer, and OLM never downgrades: the operator stays as it is.')
    : t(
        'This channel does not list the installed version, and its head does not skip it. Unless one of its bundles replaces that version, the operator gets no more upgrades, and OLM will not say so.',
      );
