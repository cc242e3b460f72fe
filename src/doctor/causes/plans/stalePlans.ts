import { byAge, nameOf } from '../../../kube/objects.ts';
import { isClearable } from '../../../olm/classic/ownership.ts';
import { holds, isWaiting } from '../../../olm/classic/plans.ts';
import { unfinishedIn } from '../../../olm/intents.ts';
import { InstallPlans, Subscriptions } from '../../../olm/kinds.ts';
import { objectId } from '../../../review/evidence.ts';
import { distinct } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import type { Neighbourhood } from '../../neighbourhood.ts';
import { deleting } from '../../repair.ts';

/** Plans that outlived their operators, and block nothing yet. `reported` are those that do. */
export function stalePlans(
  { snapshot }: Examination,
  { namespace, subscribed }: Neighbourhood,
  reported: Finding[],
): Finding[] {
  if (!snapshot.sees(Subscriptions, namespace)) return [];
  const byUid = new Map(subscribed.map(({ subscription }) => [subscription.metadata.uid, subscription]));
  const inUse = new Set([
    ...reported
      .filter(({ subject }) => subject.kind === InstallPlans.kind)
      .map(({ subject }) => subject.name),
    // Its own plan is the record of what an operator's bundle shipped, also where a dependency does not own it.
    ...subscribed.flatMap(({ plan, subscription }) =>
      plan && holds(plan, subscription.status?.currentCSV) ? [nameOf(plan)] : [],
    ),
  ]);
  const stale = snapshot
    .list(InstallPlans, namespace)
    .filter((plan) => !inUse.has(nameOf(plan)) && !plan.metadata.deletionTimestamp)
    .filter((plan) =>
      isClearable(
        plan,
        (plan.metadata.ownerReferences ?? []).flatMap(({ uid }) => byUid.get(uid) ?? []),
      ),
    )
    .sort(byAge);
  const [first] = stale;
  if (!first || unfinishedIn(snapshot, namespace).length > 0) return [];
  return [
    finding('stale-install-plan', first, {
      severity: 'warning',
      message: sentences(
        t('{{plans}} outlived the install of {{csvs}}, because neighbours own plans too.', {
          plans: someOf(stale.map(objectId), 5),
          csvs: someOf(distinct(stale.flatMap(({ spec }) => spec.clusterServiceVersionNames)), 10),
        }),
        stale.some(isWaiting)
          ? t('Approving one would install an operator that nobody asks for.')
          : t('A new Subscription can get stuck on one.'),
      ),
      remedy: t('Delete the stale plans. What they installed stays.'),
      evidence: stale.flatMap((plan) =>
        quote(
          plan,
          'metadata.ownerReferences',
          listOf(plan.metadata.ownerReferences?.map(({ name }) => name) ?? []),
        ),
      ),
      repairs: [
        { action: 'edit', title: t('Delete the stale plans'), edits: deleting(InstallPlans, ...stale) },
      ],
    }),
  ];
}
