import { finishStep } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { nameOf } from '../../kube/objects.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { gatedApproval } from '../../olm/gate.ts';
import { harmOf } from '../../olm/intents.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { stop } from '../../review/concern.ts';
import { sentences, t } from '../../text/translate.ts';
import { reattachStep } from '../reinstall/unfinished.ts';
import { nothingUnfinished } from './resume.ts';

/** Forgets an unfinished action. Only the owners that a reinstall took away are put back, as nothing else would recall them. */
export async function draftDiscard(context: Context, request: RequestOf<'discard'>): Promise<Draft> {
  const found = await context.unfinished(request);
  if (!found) return nothingUnfinished(request);
  const snapshot = await readNamespace(context.client, request.namespace);
  const subscription = snapshot.get(Subscriptions, found.subscription, request.namespace);
  const losesSettings = found.action === 'reinstall' && (!subscription || gatedApproval(subscription));
  const message = t('Secret {{name}} holds the only copy of its settings and edits, and is deleted too.', {
    name: nameOf(found.object),
  });
  return {
    steps: [...(await reattachStep(context.client, found)), finishStep(found)],
    holds: [{ ...request, continues: true }],
    concerns: losesSettings ? [stop('loses-settings', message)] : [],
    leaves: sentences(t('What it had changed stays.'), harmOf(found, snapshot)),
  };
}
