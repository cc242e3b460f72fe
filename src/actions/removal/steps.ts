import { t } from '../../text/translate.ts';
import type { Doomed, Prerequisite, Step } from '../plan.ts';
import { holdsData, type Cascade } from './cascade.ts';

export const goneFirst = (step: string, objects: Doomed[]): Prerequisite[] =>
  objects.map(({ kind, object: { metadata } }) => ({
    step,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    gone: metadata,
  }));

/** No step where there is nothing to delete. */
export const removalStep = (
  name: string,
  title: string,
  objects: Doomed[],
  needs: Prerequisite[] = [],
): Step[] => (objects.length > 0 ? [{ name, title, do: 'delete', objects, needs }] : []);

/** Also waits for what the CSVs own, or the next install would meet it half gone. Data may wait on finalizers. */
export function csvRemovalStep(
  name: string,
  csvs: Doomed[],
  cascade: Cascade,
  needs: Prerequisite[],
): Step[] {
  const awaitGone = cascade.objects.filter((doomed) => doomed.kind.namespaced && !holdsData(doomed));
  return removalStep(name, t('Delete the CSV, and all that it owns'), csvs, needs).map((step) => ({
    ...step,
    awaitGone,
  }));
}

export function planClearingStep(
  { namespace, packageName, csvNames }: { namespace: string; packageName: string; csvNames: string[] },
  needs: Prerequisite[] = [],
): Step {
  return {
    name: 'plans',
    title: t('Delete the plans that this leaves stale'),
    do: 'clear-plans',
    namespace,
    packageName,
    csvNames,
    needs,
  };
}
