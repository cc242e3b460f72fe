import type { KubeClient } from '../../kube/client';
import { servedApis } from '../../kube/discovery';
import { readSnapshot } from '../../kube/readSnapshot';
import type { Snapshot } from '../../kube/snapshot';
import { operatorQueries, podQueries } from '../../olm/operators';
import { isPlanRunning } from '../../olm/status/installPlan';
import { isRunning, statusOf } from '../../olm/status/operatorStatus';
import { t } from '../../text/translate';
import type { Run, StepOf } from '../plan';
import { passGate, planLeftWaiting, subscribed } from './gate';
import { failureTimer, Hopeless, waitUntil } from './waiting';

export async function readOperators(client: KubeClient, namespace: string): Promise<Snapshot> {
  const [base, served] = await Promise.all([
    readSnapshot(client, operatorQueries(namespace)),
    servedApis(client),
  ]);
  return readSnapshot(
    client,
    podQueries(base, namespace),
    { servedApis: served ? new Set(served) : undefined },
    base,
  );
}

export async function awaitReady(
  run: Run,
  { namespace, subscription: name }: StepOf<'await-ready'>,
): Promise<void> {
  const giveUpOn = failureTimer();
  await waitUntil(run, async () => {
    const snapshot = await readOperators(run.client, namespace);
    const operator = subscribed(snapshot, namespace, name);
    const leftWaiting = planLeftWaiting(snapshot, namespace);
    if (leftWaiting) {
      await passGate(run, leftWaiting, name);
      return t('Approved a plan that was made while the gate was closed.');
    }
    const status = statusOf(operator, snapshot);
    if (isRunning(operator, status) && !isPlanRunning(operator.plan)) return undefined;
    if (operator.plan?.status?.phase === 'Failed') throw new Hopeless(status.message);
    giveUpOn(['failed', 'unknown'].includes(status.state) ? status.message : undefined);
    return status.message;
  });
}
