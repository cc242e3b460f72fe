import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { readNamespace, subscribed } from '../../engine/steps/namespace.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { OperatorName } from '../../olm/operators.ts';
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
