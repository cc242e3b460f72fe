import type { Snapshot } from '../kube/snapshot.ts';
import { InstallPlans, Subscriptions } from '../olm/kinds.ts';
import { isClearable } from '../olm/ownership.ts';
import { listOf, t } from '../text/translate.ts';
import { deletionsManagedByGit } from './gitOps.ts';
import type { Plan, Proposal } from './plan.ts';

/** Undefined if there is none to clear, or if the Subscriptions that decide it could not be read. */
export function proposeClearing(snapshot: Snapshot, namespace: string): Proposal | undefined {
  const subscriptions = snapshot.list(Subscriptions, namespace);
  const stale = snapshot.list(InstallPlans, namespace).filter((plan) => isClearable(plan, subscriptions));
  if (stale.length === 0 || !snapshot.sees(Subscriptions, namespace)) return undefined;
  const title = t('Delete {{names}}. What they installed stays.', {
    names: listOf(stale.map(({ metadata }) => metadata.name)),
  });
  const plan: Plan = {
    steps: [
      {
        name: 'plans',
        title,
        do: 'delete',
        objects: stale.map((object) => ({ kind: InstallPlans, object })),
      },
    ],
  };
  return { plan, concerns: deletionsManagedByGit(plan) };
}
