import type { KubeClient } from '../kube/client';
import { namespaceOf } from '../kube/objects';
import { readSnapshot } from '../kube/readSnapshot';
import { hasCode } from '../kube/transport';
import { InstallPlans, Subscriptions } from '../olm/kinds';
import { approvalObjection } from '../olm/plans';
import type { InstallPlan } from '../olm/types';
import { t } from '../text/translate';

/** Approves the very revision of the plan that the user saw, if it is still the one to approve. */
export async function approve(client: KubeClient, plan: InstallPlan): Promise<void> {
  const namespace = namespaceOf(plan);
  const snapshot = await readSnapshot(client, [
    { kind: InstallPlans, namespace },
    { kind: Subscriptions, namespace },
  ]);
  const objection = approvalObjection(snapshot, plan);
  if (objection) throw new Error(objection);
  const { uid, resourceVersion } = plan.metadata;
  try {
    await client.patch(InstallPlans, plan, { metadata: { uid, resourceVersion }, spec: { approved: true } });
  } catch (cause) {
    throw hasCode(cause, 409)
      ? new Error(t('The plan has changed since it was shown. Read it again.'), { cause })
      : cause;
  }
}
