import type { KubeClient } from '../../kube/client';
import type { Kind } from '../../kube/kinds';
import type { KubeObject } from '../../kube/objects';
import { objectId } from '../../review/evidence';
import { t } from '../../text/translate';
import { deletionsManagedByGit } from '../gitOps';
import type { Proposal } from '../plan';
import { readCascade } from '../removal/cascade';
import { cascadeConcerns } from '../removal/concerns';
import { removalStep } from '../removal/steps';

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
