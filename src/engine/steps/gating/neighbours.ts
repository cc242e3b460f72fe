import type { KubeClient } from '../../../kube/client.ts';
import { liveLookup } from '../../../kube/lookup.ts';
import { nameOf, namespaceOf } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { holds } from '../../../olm/classic/plans.ts';
import { gatedApproval } from '../../../olm/gate.ts';
import { isHeld } from '../../../olm/intents.ts';
import { Subscriptions } from '../../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../../olm/types.ts';
import { unaccepted } from '../../../review/concern.ts';
import { loadReview } from '../../../review/load.ts';
import { shareOf } from '../../../review/share.ts';
import { surprisesIn } from '../../../review/surprises.ts';
import { identify } from '../../holds.ts';
import { findUnfinished } from '../../intent.ts';

export const wantedCsv = ({ status }: Subscription): string => status?.currentCSV ?? '';

/** The other Subscriptions in a plan that someone is taking through the gate right now. */
export async function alsoAtGate(
  client: KubeClient,
  snapshot: Snapshot,
  plan: InstallPlan,
  asker: string,
): Promise<Subscription[]> {
  const namespace = namespaceOf(plan);
  const running = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => nameOf(other) !== asker && gatedApproval(other) && holds(plan, wantedCsv(other)))
    .map(async (other) => {
      const action = await findUnfinished(client, { namespace, packageName: other.spec.name });
      return action && isHeld(action, Date.now() + (await identify(client)).skewMs) ? [other] : [];
    });
  return (await Promise.all(running)).flat();
}

/**
 * OLM makes one plan for all, so whoever has the gravest part of it answers first, by approving or withdrawing.
 * Only a graver part is waited for, so two never wait for each other.
 */
export async function firstToAnswer(
  client: KubeClient,
  plan: InstallPlan,
  ours: Subscription,
  others: Subscription[],
): Promise<Subscription | undefined> {
  if (others.length === 0) return undefined;
  const lookup = liveLookup(client);
  const [own = 0, ...theirs] = await Promise.all(
    [ours, ...others].map(async (subscription) => {
      const review = await loadReview(lookup, shareOf(plan, wantedCsv(subscription)));
      if (unaccepted(review.concerns, []).length > 0) return 2;
      return surprisesIn(review).length > 0 ? 1 : 0;
    }),
  );
  return others[theirs.findIndex((gravity) => gravity > own)];
}
