import type { Lookup } from '../kube/lookup.ts';
import type { OperatorName } from '../olm/classic/operators.ts';
import { InstallPlans } from '../olm/kinds.ts';
import type { Concern } from '../review/concern.ts';
import { loadReview } from '../review/load.ts';
import { gainedRights } from '../review/review.ts';

/** The gate speaks up only for rights that escalate; the doctor for any that an upgrade adds. */
export async function planConcerns(lookup: Lookup, { namespace, name }: OperatorName): Promise<Concern[]> {
  const plan = await lookup.find(InstallPlans, name, namespace);
  if (!plan) return [];
  const { concerns, operators } = await loadReview(lookup, plan);
  const widened = operators.filter(({ replaces, permissions }) => replaces && permissions.added.length > 0);
  return [
    ...concerns.filter(({ code }) => code !== 'wider-permissions'),
    ...widened.map(({ csvName, permissions }) => gainedRights(csvName, permissions.added)),
  ];
}
