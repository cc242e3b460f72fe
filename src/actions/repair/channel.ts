import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { subscribed } from '../../engine/steps/subscribed.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import type { OperatorName } from '../../olm/classic/operators.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { settingsOf } from '../change/settings.ts';
import { draftEdits } from './edits.ts';

export async function draftChannel(
  context: Context,
  { namespace, name }: OperatorName,
  channel: string,
  request: RequestOf<'repair'>,
): Promise<Draft> {
  const { subscription, csv } = subscribed(await readNamespace(context.client, namespace), namespace, name);
  if (!csv)
    return draftEdits(
      context,
      [{ do: 'patch', kind: Subscriptions, object: subscription, patch: { spec: { channel } } }],
      namespace,
      request,
    );
  const base = settingsOf(subscription);
  return context.draft({ action: 'change', namespace, name, base, wanted: { ...base, channel } });
}
