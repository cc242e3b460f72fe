import type { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { channelOf } from '../../olm/packages.ts';
import { isPlanRunning } from '../../olm/status/installPlan.ts';
import { isRunning, statusOf } from '../../olm/status/operatorStatus.ts';
import { upgradePath } from '../../olm/upgradePath.ts';
import { t } from '../../text/translate.ts';
import { findOffered } from '../findOffered.ts';
import type { Run, StepOf } from '../plan.ts';
import { readOperators } from '../readOperators.ts';
import { allAutomatic, passGate, planLeftWaiting, subscribed } from './gate.ts';
import { failureTimer, Hopeless, waitUntil } from './waiting.ts';

// Below the head, a resolution that began behind the gate can still leave a Manual plan after it has opened.
const NEXT_PLAN_MS = 20_000;

export async function awaitReady(
  run: Run,
  { namespace, subscription: name }: StepOf<'await-ready'>,
): Promise<void> {
  const giveUpOn = failureTimer();
  let readySince: number | undefined;
  await waitUntil(run, async () => {
    const snapshot = await readOperators(run.client, namespace);
    const operator = subscribed(snapshot, namespace, name);
    const leftWaiting = planLeftWaiting(snapshot, namespace);
    if (leftWaiting) {
      await passGate(run, leftWaiting, name);
      return t('Approved a plan that was made while the gate was closed.');
    }
    const status = statusOf(operator, snapshot);
    const ready = isRunning(operator, status) && !isPlanRunning(operator.plan);
    readySince = ready ? (readySince ?? Date.now()) : undefined;
    if (readySince) {
      const expectsPlan =
        Date.now() - readySince < NEXT_PLAN_MS && (await upgradeFollows(run.client, operator, snapshot));
      return expectsPlan ? t('Waiting for the upgrade that follows.') : undefined;
    }
    if (operator.plan?.status?.phase === 'Failed') throw new Hopeless(status.message);
    giveUpOn(['failed', 'unknown'].includes(status.state) ? status.message : undefined);
    return status.message;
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
