import { uidOf, type Seen } from '../../engine/plan.ts';
import type { ClusterReader } from '../../engine/proposal.ts';
import { holdsData, isGenerated, isLabelledAsBundled, isOperator, ownerKindsOf } from '../../engine/worth.ts';
import { ServiceAccounts } from '../../kube/kinds.ts';
import { nameOf } from '../../kube/objects.ts';
import { deploymentsOf } from '../../olm/classic/csv.ts';
import { stepsOf } from '../../olm/classic/plans.ts';
import { Csvs, InstallPlans } from '../../olm/kinds.ts';
import { objectId } from '../../review/evidence.ts';
import type { Survey } from './survey.ts';

/** What an install's Subscription and CSVs own, by what it takes to have it again. */
export interface Belongings {
  /** OLM writes these from the bundle, and an admin may have edited them since. */
  bundled: Seen[];
  /** Nobody would make these again. What they own in turn is left out. */
  unique: Seen[];
}

export async function belongingsOf(
  { dependents }: ClusterReader,
  { snapshot, namespace, subscriptions, csvs }: Survey,
): Promise<Belongings> {
  const { objects } = await dependents.of([...subscriptions, ...csvs]);
  const planned = new Set(
    snapshot
      .list(InstallPlans, namespace)
      .flatMap(stepsOf)
      .filter(({ resolving }) => csvs.map(nameOf).includes(resolving))
      // OLM's name for a Secret that a bundle ships.
      .map(
        ({ resource }) => `${resource.kind === 'BundleSecret' ? 'Secret' : resource.kind} ${resource.name}`,
      ),
  );
  const isUnknown = planned.size === 0 && !csvs.some(({ metadata }) => metadata.labels?.['olm.managed']);
  const isBundled = (seen: Seen) =>
    ownerKindsOf(seen.object).includes(Csvs.kind) &&
    !holdsData(seen) &&
    !isOperator(seen) &&
    (planned.has(objectId(seen.object)) ||
      isLabelledAsBundled(seen) ||
      isUnknown ||
      seen.kind.kind === ServiceAccounts.kind);

  // What OLM makes for a Deployment that serves a webhook or an API. It carries no mark of that.
  const forWebhooks = csvs
    .flatMap(deploymentsOf)
    .flatMap(({ name }) => ['', '-cert', '-auth-reader'].map((end) => `${name}-service${end}`));
  const isOlms = (seen: Seen) =>
    isGenerated(seen) ||
    (forWebhooks.includes(nameOf(seen.object)) &&
      ownerKindsOf(seen.object).includes(Csvs.kind) &&
      !holdsData(seen));

  const ownerUids = ({ object }: Seen) => (object.metadata.ownerReferences ?? []).map(({ uid }) => uid);
  const labelled = objects
    .filter((seen) => !seen.kind.namespaced && isGenerated(seen))
    .map(({ object }) => object);
  const going = new Set([...subscriptions, ...csvs, ...labelled].map(uidOf));
  const staying = new Set<string>();
  const belongings: Belongings = { bundled: [], unique: [] };
  for (const seen of objects.filter(({ object }) => !going.has(uidOf(object)))) {
    const isReached =
      ownerUids(seen).some((uid) => going.has(uid)) && !ownerUids(seen).some((uid) => staying.has(uid));
    const isMadeAgain = isOlms(seen) || isBundled(seen);
    (isReached && isMadeAgain ? going : staying).add(uidOf(seen.object));
    if (isReached && !isOlms(seen)) belongings[isMadeAgain ? 'bundled' : 'unique'].push(seen);
  }
  return belongings;
}

export const uidsOf = (all: Seen[]): string[] => all.map(({ object }) => uidOf(object));
