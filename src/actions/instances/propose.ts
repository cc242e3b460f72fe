import { removalStep, uidOf } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { t } from '../../text/translate.ts';

export async function draftInstanceRemoval(
  { client }: Context,
  { kind, namespace, name, uid }: RequestOf<'delete-instance'>,
): Promise<Draft> {
  const object = await client.find(kind, name, namespace);
  const values = { object: `${kind.kind} ${name}` };
  if (!object || uidOf(object) !== (uid ?? uidOf(object)))
    return refused('gone', t('{{object}} has been deleted already.', values));
  const title = t('Delete {{object}}, and wait for its operator to clean up', values);
  return { steps: removalStep('instance', title, [{ kind, object }]), concerns: [] };
}
