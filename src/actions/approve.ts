import type { KubeClient } from '../kube/client.ts';
import { namespaceOf } from '../kube/objects.ts';
import { readSnapshot } from '../kube/readSnapshot.ts';
import { hasCode } from '../kube/transport.ts';
import { InstallPlans, Subscriptions } from '../olm/kinds.ts';
import { approvalObjection } from '../olm/plans.ts';
import type { InstallPlan } from '../olm/types.ts';
import { t } from '../text/translate.ts';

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
