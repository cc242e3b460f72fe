import type { OperatorName } from '../../doctor/finding';
import type { KubeClient } from '../../kube/client';
import { nameOf } from '../../kube/objects';
import { Subscriptions } from '../../olm/kinds';
import { upgradePath } from '../../olm/upgradePath';
import { planCancel } from '../cancel';
import { changeIntent, proposeChange } from '../change';
import { findOffered } from '../findOffered';
import { readNamespace, subscribed } from '../steps/gate';
import { proposeEdits } from './edits';
import type { RepairProposal } from './propose';

export async function proposeChannel(
  client: KubeClient,
  { namespace, name }: OperatorName,
  channelName: string,
): Promise<RepairProposal> {
  const snapshot = await readNamespace({ client }, namespace);
  const operator = subscribed(snapshot, namespace, name);
  const { subscription, csv } = operator;
  if (!csv)
    return proposeEdits(
      client,
      [{ do: 'patch', kind: Subscriptions, object: subscription, patch: { spec: { channel: channelName } } }],
      namespace,
    );
  const channel = (await findOffered(client, subscription))?.status.channels.find(
    (found) => found.name === channelName,
  );
  const neighbours = snapshot.list(Subscriptions, namespace).filter((other) => other !== subscription);
  const path = channel && upgradePath(channel, nameOf(csv), csv.spec.version ?? '');
  return {
    ...proposeChange({ operator, neighbours, path }, { channel: channelName }),
    cleanUp: () => planCancel(client, changeIntent(subscription)),
  };
}
