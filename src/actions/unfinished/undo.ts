import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { finishStep, removalStep, type Step } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { GATE_OPENED } from '../../engine/steps/gate.ts';
import { TIMINGS } from '../../engine/timings.ts';
import { mergeThreeWay } from '../../kube/merge/merge.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { findOperator, type Operator } from '../../olm/classic/operators.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import { gatedApproval } from '../../olm/gate.ts';
import { canUndo, type UnfinishedAction } from '../../olm/intents.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { sentences, t } from '../../text/translate.ts';
import { savedEdit, settingsOf, settingsStep, withoutEmptied } from '../change/settings.ts';
import { findExtension } from '../extension/remove.ts';
import { openGateStep, targetOf, withSpec } from '../gateSteps.ts';
import { reattachStep } from '../reinstall/unfinished.ts';
import { planClearingStep } from '../removal/steps.ts';
import { nothingUnfinished } from './resume.ts';

type Undoing = Pick<Draft, 'steps' | 'leaves'>;

/** Takes back an unfinished action, as far as no new version has been approved. */
export async function draftUndo(context: Context, request: RequestOf<'undo'>): Promise<Draft> {
  const found = await context.unfinished(request);
  if (!found) return nothingUnfinished(request);
  const snapshot = await readNamespace(context.client, request.namespace);
  if (!canUndo(found, snapshot))
    return refused(
      'cannot-undo',
      found.action === 'uninstall'
        ? t(
            'An uninstall cannot be undone. Discard it to keep what is left, and restore the rest from a backup.',
          )
        : t('The old install has been deleted. Resume the reinstall, which puts the same version back.'),
    );
  const { steps, leaves } = await undoing(context, found, snapshot);
  return {
    steps: [...steps, finishStep(found)],
    leaves,
    concerns: [],
    holds: [{ ...request, continues: true }],
  };
}

async function undoing(context: Context, found: UnfinishedAction, snapshot: Snapshot): Promise<Undoing> {
  const { action, namespace, packageName } = found;
  if (action === 'reinstall')
    return {
      steps: await reattachStep(context.client, found),
      leaves: t('{{packageName}} stays as it was.', { packageName }),
    };
  const named = findOperator(snapshot, namespace, found.subscription);
  const operator = named?.packageName === packageName ? named : undefined;
  const change = intentOf(found, 'change');
  if (change) return undoChange(context, change, operator);
  // Deleting a ClusterExtension would delete its CRDs, and all their objects.
  if (action === 'restore' && (await findExtension(context.client, namespace, packageName)))
    return { steps: [], leaves: staysAsItIs(found) };
  return undoInstall(found, operator, snapshot);
}

const staysAsItIs = ({ action, packageName: name }: Pick<UnfinishedAction, 'action' | 'packageName'>) =>
  sentences(
    t('It is too late to take this back, so {{name}} stays as it is now.', { name }),
    action === 'restore' && t('To restore the rest, run "operator-hub restore FILE" again.'),
  );

const tooLate = (subscription: Subscription, action = 'change'): Undoing => ({
  steps: gatedApproval(subscription) ? [openGateStep(targetOf(subscription))] : [],
  leaves: staysAsItIs({ action, packageName: subscription.spec.name }),
});

const createdAt = ({ metadata }: KubeObject) => metadata.creationTimestamp ?? '';

/** A Subscription that stayed Manual would hold up its neighbours. */
function undoInstall(found: UnfinishedAction, operator: Operator | undefined, snapshot: Snapshot): Undoing {
  const { namespace, packageName } = found;
  const { subscription, csv, plan } = operator ?? {};
  const isApproved = csv ?? plan?.spec.approved;
  if (subscription && (isApproved || !gatedApproval(subscription) || found.action === 'change'))
    return tooLate(subscription, found.action);
  const isAlone =
    snapshot.list(Subscriptions, namespace).every((other) => other === subscription) &&
    snapshot.list(Csvs, namespace).length === 0;
  const makesGroup = (intentOf(found, 'install') ?? intentOf(found, 'restore'))?.makesGroup;
  const groups =
    makesGroup && isAlone
      ? snapshot
          .list(OperatorGroups, namespace)
          .filter((group) => createdAt(group) >= createdAt(found.object))
      : [];
  return {
    steps: [
      ...removalStep(
        'subscription',
        t('Delete the Subscription'),
        subscription ? [{ kind: Subscriptions, object: subscription }] : [],
      ),
      planClearingStep({ namespace, packageName, csvNames: [] }),
      ...removalStep(
        'operator-group',
        t('Delete the OperatorGroup that was made for it'),
        groups.map((object) => ({ kind: OperatorGroups, object })),
      ),
    ],
    leaves: sentences(
      t('Nothing was installed. A namespace that was made for it stays.'),
      found.action === 'restore' && t('So do the Secrets and ConfigMaps that were restored.'),
    ),
  };
}

async function undoChange(
  { client }: Context,
  intent: IntentOf<'change'>,
  operator: Operator | undefined,
): Promise<Undoing> {
  const { subscription, csv, plan } = operator ?? {};
  const asBefore = t('{{packageName}} keeps the settings that it had before.', {
    packageName: intent.packageName,
  });
  if (!subscription)
    return { steps: [], leaves: t('Subscription {{name}} does not exist.', { name: intent.subscription }) };
  const live = settingsOf(subscription);
  const { before } = intent;
  if (!gatedApproval(subscription)) {
    const isUntouched =
      live.channel === before.channel && live.installPlanApproval === before.installPlanApproval;
    return isUntouched ? { steps: [], leaves: asBefore } : tooLate(subscription);
  }
  if (
    isPlanRunning(plan) ||
    (csv && nameOf(csv) !== (intent.csv ?? nameOf(csv))) ||
    (csv && intent.repair && !intent.csv)
  )
    return tooLate(subscription);

  // What someone else has changed since stays.
  const { base, wanted } = (await savedEdit(client, intent)) ?? { base: live, wanted: live };
  const { merged } = mergeThreeWay(wanted, base, live);
  const [from, to] = [
    { channel: live.channel, config: live.config },
    { channel: merged.channel, config: withoutEmptied(merged.config, live.config) },
  ];
  const target = targetOf(subscription);
  const plans: Step = {
    name: 'plans',
    title: t('Delete the plan that waits'),
    do: 'clear-plans',
    ...target,
    csvNames: [],
    waitingFor: target.subscription,
    afterMs: TIMINGS.resolution,
  };
  const approval: Step = {
    name: 'upgrades',
    title: t('Set approval to {{approval}}.', { approval: before.installPlanApproval }),
    do: 'patch',
    kind: Subscriptions,
    object: withSpec(subscription, to),
    patch: {
      metadata: GATE_OPENED,
      spec: { installPlanApproval: before.installPlanApproval },
    },
  };
  return {
    // The gate opens last, so that an undo that is cut short can tell that there is more to do.
    steps: [...settingsStep(subscription, from, to), ...(intent.channel ? [plans] : []), approval],
    leaves: intent.repair ? t('What the repair has already changed stays.') : asBefore,
  };
}
