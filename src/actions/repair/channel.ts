import type { OperatorName } from '../../doctor/finding.ts';
import type { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { upgradePath } from '../../olm/upgradePath.ts';
import { planCancel } from '../cancel.ts';
import { changeIntent, proposeChange } from '../change.ts';
import { findOffered } from '../findOffered.ts';
import { readNamespace, subscribed } from '../steps/gate.ts';
import { proposeEdits } from './edits.ts';
import type { RepairProposal } from './propose.ts';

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
