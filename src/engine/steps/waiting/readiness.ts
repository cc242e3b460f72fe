import { findOffered } from '../../../catalog/packageServer.ts';
import type { KubeClient } from '../../../kube/client.ts';
import { nameOf } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { channelOf } from '../../../model/package.ts';
import { readNamespace } from '../../../observer/readNamespace.ts';
import { newestPlan } from '../../../olm/classic/plans.ts';
import { isPlanRunning } from '../../../olm/classic/status/installPlan.ts';
import { upgradePath } from '../../../olm/classic/upgradePath.ts';
import { t } from '../../../text/translate.ts';
import { Hopeless } from '../../errors.ts';
import type { StepOf } from '../../plan.ts';
import { lastingFor, waitUntil, type Run } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';
import { allAutomatic, passGate, planLeftWaiting } from '../gate.ts';
import { plansOfCsvs, subscribed } from '../subscribed.ts';
import { healthJudge } from './health.ts';

export async function awaitReady(
  run: Run,
  { namespace, subscription: name }: StepOf<'await-ready'>,
): Promise<void> {
  const judge = healthJudge({ namespace, name });
  const isOverdue = lastingFor(TIMINGS.nextPlan);
  await waitUntil(run, async (client, again) => {
    const snapshot = await readNamespace(client, namespace);
    const operator = subscribed(snapshot, namespace, name);
    const leftWaiting = planLeftWaiting(snapshot, namespace);
    if (leftWaiting) {
      await passGate(run, leftWaiting, name);
      again(0);
      return t('Approving a plan that OLM made while the Subscription was Manual.');
    }
    const { settled, message } = await judge(client, again);
    // The old version may well run on after the plan for the new one has failed.
    if (operator.plan?.status?.phase === 'Failed') throw new Hopeless(message);
    const isReady =
      settled && ![operator.plan, newestPlan(plansOfCsvs(snapshot, operator))].some(isPlanRunning);
    const hasWaited = isOverdue(isReady, again);
    if (!isReady) return settled ? t('Waiting for OLM to run the plan.') : message;
    return !hasWaited && (await upgradeFollows(client, operator, snapshot))
      ? t('Waiting for the upgrade that follows.')
      : undefined;
  });
}

export async function awaitExtension(
  run: Run,
  { extension: name }: StepOf<'await-extension'>,
): Promise<void> {
  const judge = healthJudge({ olm: 'v1', name });
  await waitUntil(run, async (client, again) => {
    const { settled, message } = await judge(client, again);
    return settled ? undefined : message;
  });
}

async function upgradeFollows(
  client: KubeClient,
  { subscription, csv, namespace }: ReturnType<typeof subscribed>,
  snapshot: Snapshot,
): Promise<boolean> {
  if (!csv || !allAutomatic(snapshot, namespace)) return false;
  const manifest = await findOffered(client, subscription).catch(() => undefined);
  const channel = manifest && channelOf(manifest, subscription.spec.channel);
  return (
    channel !== undefined &&
    ['listed', 'skip'].includes(upgradePath(channel, nameOf(csv), csv.spec.version ?? '').kind)
  );
}
