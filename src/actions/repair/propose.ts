import { findingId, type Finding, type OperatorName } from '../../doctor/finding';
import type { Repair } from '../../doctor/repair';
import type { KubeClient } from '../../kube/client';
import { nameOf } from '../../kube/objects';
import { Subscriptions } from '../../olm/kinds';
import { upgradePath } from '../../olm/upgradePath';
import { distinct } from '../../text/groupBy';
import { t } from '../../text/translate';
import { planCancel } from '../cancel';
import { changeIntent, proposeChange } from '../change';
import { findOffered } from '../findOffered';
import { findIntent } from '../intent';
import type { Plan, Proposal, Step } from '../plan';
import { proposeReinstall } from '../reinstall/propose';
import { proposeResume } from '../resume';
import { readNamespace, subscribed } from '../steps/gate';
import { proposeEdits } from './edits';

export interface RepairProposal extends Proposal {
  /** What to run if the plan fails or is cancelled. */
  cleanUp?: () => Promise<Plan>;
}

/** A repair with the checks of the actions that it is made of, and a last step that diagnoses again. */
export async function proposeRepair(
  client: KubeClient,
  found: Finding,
  repair: Repair,
  scope?: string,
): Promise<RepairProposal> {
  const { plan, concerns, cleanUp } = await proposalFor(client, repair);
  const [first, ...others] = distinct(found.affects.map(({ namespace }) => namespace));
  const recheck: Step = {
    name: 'recheck',
    title: t('Diagnose again, and see that this finding has gone'),
    do: 'recheck',
    namespace: scope ?? (others.length === 0 ? first : undefined),
    findingId: findingId(found),
  };
  return {
    plan: { steps: [...plan.steps, recheck] },
    concerns: [...(repair.risk ? [repair.risk] : []), ...concerns],
    cleanUp,
  };
}

async function proposalFor(client: KubeClient, repair: Repair): Promise<RepairProposal> {
  if (repair.action === 'edit') return proposeEdits(client, repair.edits, repair.releases);
  const { namespace, name } = repair.operator;
  if (repair.action === 'reinstall') return proposeReinstall(client, namespace, name);
  if (repair.action === 'channel') return proposeChannel(client, repair.operator, repair.channel);
  const intent = await findIntent(client, namespace, name);
  if (intent?.action !== 'install' && intent?.action !== 'change')
    return { plan: { steps: [] }, concerns: [] };
  return repair.action === 'resume'
    ? proposeResume(client, intent)
    : { plan: await planCancel(client, intent), concerns: [] };
}

async function proposeChannel(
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
