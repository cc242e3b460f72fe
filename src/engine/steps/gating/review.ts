import { findOffered } from '../../../catalog/packageServer.ts';
import type { KubeClient } from '../../../kube/client.ts';
import { liveLookup } from '../../../kube/lookup.ts';
import { nameOf, namespaceOf } from '../../../kube/objects.ts';
import { findChannel, type Channel } from '../../../model/package.ts';
import { holds } from '../../../olm/classic/plans.ts';
import { Subscriptions } from '../../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../../olm/types.ts';
import { stop, type Concern } from '../../../review/concern.ts';
import { loadReview } from '../../../review/load.ts';
import type { Review } from '../../../review/review.ts';
import { t } from '../../../text/translate.ts';

/** A plan's review, with what the catalog has to say against it. */
export async function reviewForApproval(
  client: KubeClient,
  plan: InstallPlan,
  asker: string | undefined,
): Promise<Review> {
  const [review, outdated] = await Promise.all([
    loadReview(liveLookup(client), plan, { asker }),
    client
      .list({ kind: Subscriptions, namespace: namespaceOf(plan) })
      .then((all) => Promise.all(all.map((subscription) => ofOtherChannel(client, plan, subscription)))),
  ]);
  return { ...review, concerns: [...review.concerns, ...outdated.flat()] };
}

/** OLM keeps a waiting plan when its Subscription changes channel. */
async function ofOtherChannel(
  client: KubeClient,
  plan: InstallPlan,
  subscription: Subscription,
): Promise<Concern[]> {
  const csv = subscription.status?.currentCSV;
  if (!holds(plan, csv)) return [];
  // OLM needs no package server to run a plan, so its failure is no reason to hold one up.
  const offer = await findOffered(client, subscription).catch(() => undefined);
  const lists = ({ entries }: Channel) => entries.some(({ name }) => name === csv);
  const [followed, other] = [findChannel(offer, subscription.spec.channel), offer?.channels.find(lists)];
  if (!followed || !other || lists(followed)) return [];
  const message = t(
    '{{csv}} is from channel {{other}}, but Subscription {{name}} follows {{followed}}. Delete InstallPlan {{plan}}, and OLM plans again.',
    { csv, other: other.name, name: nameOf(subscription), followed: followed.name, plan: nameOf(plan) },
  );
  return [stop('other-version', message)];
}
