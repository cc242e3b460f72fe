import type { KubeClient } from '../../kube/client.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import { hasCode } from '../../kube/transport.ts';
import { approvalObjection, stepsOf } from '../../olm/classic/plans.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { Moved } from '../errors.ts';
import { uidOf } from '../plan.ts';

/** Approves the very plan that the user saw, if it is still the one to approve. */
export async function approve(client: KubeClient, plan: InstallPlan): Promise<void> {
  const namespace = namespaceOf(plan);
  const snapshot = await readSnapshot(client, [
    { kind: InstallPlans, namespace },
    { kind: Subscriptions, namespace },
  ]);
  // The reply to an earlier attempt may have been lost.
  const live = snapshot.get(InstallPlans, nameOf(plan), namespace);
  if (live?.spec.approved && uidOf(live) === uidOf(plan)) return;
  const objection = approvalObjection(snapshot, plan);
  if (objection) throw new Moved(objection);
  // OLM adds owners and conditions to a plan that waits, which change nothing of what it installs.
  const installs = (each: InstallPlan) => [uidOf(each), each.spec, stepsOf(each)];
  const { uid, resourceVersion } = (live && isSameJson(installs(live), installs(plan)) ? live : plan)
    .metadata;
  try {
    await client.patch(InstallPlans, plan, { metadata: { uid, resourceVersion }, spec: { approved: true } });
  } catch (cause) {
    throw hasCode(cause, 404, 409)
      ? new Moved(t('The plan has changed since it was shown.'), { cause })
      : cause;
  }
}
