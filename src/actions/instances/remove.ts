import type { KubeClient } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { objectId } from '../../review/evidence.ts';
import { t } from '../../text/translate.ts';
import { deletionsManagedByGit } from '../gitOps.ts';
import type { Proposal } from '../plan.ts';
import { readCascade } from '../removal/cascade.ts';
import { cascadeConcerns } from '../removal/concerns.ts';
import { removalStep } from '../removal/steps.ts';

export async function proposeInstanceRemoval(
  client: KubeClient,
  kind: Kind,
  object: KubeObject,
): Promise<Proposal & { goes: KubeObject[] }> {
  const cascade = await readCascade(client, [object]);
  const plan = {
    steps: removalStep(
      'instance',
      t('Delete {{object}}, and wait for its operator to clean up', { object: objectId(object) }),
      [{ kind, object }],
    ),
  };
  return {
    plan,
    goes: [object, ...cascade.objects.map((doomed) => doomed.object)],
    concerns: [...cascadeConcerns(cascade, objectId(object)), ...deletionsManagedByGit(plan)],
  };
}
