import { InstallPlans } from '../olm/kinds.ts';
import { stop, type Concern } from '../review/concern.ts';
import { objectId } from '../review/evidence.ts';
import { listOf, someOf, t } from '../text/translate.ts';
import type { Dependents } from './cascade.ts';
import { uidOf, type Doomed, type Seen, type Step } from './plan.ts';
import {
  holdsData,
  isConfiguration,
  isGenerated,
  isLabelledAsBundled,
  isOperator,
  mayOwnData,
} from './worth.ts';

/** What an action does to save some of what its deletions would take. Both hold UIDs. */
export interface Saving {
  /** Taken from their owners first, so they stay. */
  spared?: string[];
  /** They go, but can be made again from a copy or the bundle. */
  kept?: string[];
}

export interface Losses {
  /** All that the steps delete, directly or not. */
  goes: Seen[];
  concerns: Concern[];
}

export const deletedBy = (steps: Step[]): Doomed[] =>
  steps.flatMap((step) => {
    if (step.do === 'clear-plans')
      return (step.stale ?? []).map((object) => ({ kind: InstallPlans, object }));
    return step.do === 'delete' ? [...step.objects, ...(step.takes ?? [])] : [];
  });

/** Everything that these steps take with them, and a stop for what could not be made again. */
export async function lossesOf(
  dependents: Dependents,
  steps: Step[],
  { spared, kept }: Saving,
): Promise<Losses> {
  const deleted = deletedBy(steps);
  const cascadeOf = (roots: Seen[]) =>
    dependents.of(
      roots.map(({ object }) => object),
      new Set(spared),
    );
  const [all, ofData] = await Promise.all([cascadeOf(deleted), cascadeOf(deleted.filter(holdsData))]);
  const isKept = new Set(kept);
  // Whoever deletes an instance means its Secrets and ConfigMaps too.
  const isMeant = new Set(ofData.objects.map(({ object }) => uidOf(object)));
  const data = all.objects.filter((seen) => holdsData(seen) || isOperator(seen));
  const configuration = all.objects.filter(
    (seen) =>
      isConfiguration(seen) &&
      !isGenerated(seen) &&
      !isLabelledAsBundled(seen) &&
      !isKept.has(uidOf(seen.object)) &&
      !isMeant.has(uidOf(seen.object)),
  );
  const named = (objects: Seen[]) => ({ objects: listOf(objects.map(({ object }) => objectId(object))) });
  const concerns = [
    data.length > 0 &&
      stop(
        'owned-data',
        t(
          'What is deleted owns these, directly or not, so they would be deleted with it: {{objects}}.',
          named(data),
        ),
      ),
    configuration.length > 0 &&
      stop(
        'owned-data',
        t(
          'These would be deleted with their owner, and the bundle cannot make them again: {{objects}}. Save a backup first.',
          named(configuration),
        ),
      ),
    all.unread.length > 0 &&
      deleted.some(mayOwnData) &&
      stop(
        'unchecked',
        t('What is deleted may own objects of kinds that could not be listed: {{kinds}}.', {
          kinds: someOf(all.unread, 6),
        }),
      ),
  ];
  return {
    goes: [...new Map([...deleted, ...all.objects].map((seen) => [uidOf(seen.object), seen])).values()],
    concerns: concerns.filter((concern) => concern !== false),
  };
}
