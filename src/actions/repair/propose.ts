import { findingId } from '../../doctor/finding.ts';
import type { Repair } from '../../doctor/repair.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { examineCluster } from '../../observer/examine.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { olmDownRefusal } from '../removal/concerns.ts';
import { draftChannel } from './channel.ts';
import { draftEdits } from './edits.ts';

/** Diagnoses afresh, so that a repair is made only while the doctor still offers it. Its last step diagnoses again. */
export async function draftRepair(context: Context, request: RequestOf<'repair'>): Promise<Draft> {
  // One namespace is quicker to diagnose, and nearly always shows the finding too.
  for (const namespace of distinct([request.scope ?? request.namespace, request.scope])) {
    const { findings } = await examineCluster(context.client, namespace);
    const repair = findings
      .find((found) => findingId(found) === request.finding)
      ?.repairs.find(({ title }) => title === request.repair);
    if (!repair) continue;
    const { steps, concerns, ...rest } = await draftOf(context, repair, request);
    const title = t('Diagnose again, and see that this finding has gone');
    const deletes = repair.action === 'edit' && steps.some((step) => step.do === 'delete');
    return {
      ...rest,
      steps: [...steps, { name: 'recheck', title, do: 'recheck', namespace, findingId: request.finding }],
      concerns: [
        ...(deletes ? olmDownRefusal(findings) : []),
        ...(repair.risk ? [repair.risk] : []),
        ...concerns,
      ],
    };
  }
  return refused('gone', t('The doctor no longer finds this, or no longer offers this repair for it.'));
}

function draftOf(context: Context, repair: Repair, request: RequestOf<'repair'>): Promise<Draft> {
  if (repair.action === 'edit') return draftEdits(context, repair.edits, repair.releases, request);
  if (repair.action === 'channel') return draftChannel(context, repair.operator, repair.channel, request);
  const { namespace, name } = repair.operator;
  return context.draft(
    repair.action === 'reinstall'
      ? { action: 'reinstall', namespace, name }
      : { action: repair.action, namespace, packageName: name },
  );
}
