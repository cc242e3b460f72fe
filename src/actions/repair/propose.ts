import { findingId, type Finding } from '../../doctor/finding.ts';
import type { Repair } from '../../doctor/repair.ts';
import type { KubeClient } from '../../kube/client.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { planCancel } from '../cancel.ts';
import { findIntent } from '../intent.ts';
import type { Plan, Proposal, Step } from '../plan.ts';
import { proposeReinstall } from '../reinstall/propose.ts';
import { proposeResume } from '../resume.ts';
import { proposeChannel } from './channel.ts';
import { proposeEdits } from './edits.ts';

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
