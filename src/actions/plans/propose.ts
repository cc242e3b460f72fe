import { removalStep } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { nameOf } from '../../kube/objects.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { clearablePlans } from '../../olm/classic/ownership.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import { listOf, t } from '../../text/translate.ts';

export async function draftClearing(
  { client }: Context,
  { namespace }: RequestOf<'clear-plans'>,
): Promise<Draft> {
  const stale = clearablePlans(await readNamespace(client, namespace), namespace);
  const title = t('Delete {{names}}. What they installed stays.', { names: listOf(stale.map(nameOf)) });
  return {
    steps: removalStep(
      'plans',
      title,
      stale.map((object) => ({ kind: InstallPlans, object })),
    ),
    concerns: [],
  };
}
