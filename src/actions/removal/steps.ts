import type { Cascade } from '../../engine/cascade.ts';
import {
  removalStep,
  type Doomed,
  type Prerequisite,
  type Step,
  type StepName,
  type StepOf,
} from '../../engine/plan.ts';
import { holdsData } from '../../engine/worth.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';

export const goneFirst = (step: StepName, objects: Doomed[]): Prerequisite[] =>
  objects.map(({ kind, object: { metadata } }) => ({
    step,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    gone: metadata,
  }));

/** Also waits for what the CSVs own, or the next install would meet it half gone. Data may wait on finalizers. */
export function csvRemovalStep(
  name: StepName,
  csvsOf: PackageIn,
  csvs: Doomed[],
  cascade: Cascade,
  needs: Prerequisite[],
): StepOf<'delete'>[] {
  const awaitGone = cascade.objects.filter(
    (doomed) => doomed.kind.namespaced && !holdsData(doomed) && doomed.kind.kind !== InstallPlans.kind,
  );
  return removalStep(name, t('Delete the CSV, and all that it owns'), csvs, needs).map((step) => ({
    ...step,
    awaitGone,
    csvsOf,
  }));
}

export function planClearingStep(
  { namespace, packageName, csvNames }: PackageIn & { csvNames: string[] },
  needs: Prerequisite[] = [],
): StepOf<'clear-plans'> {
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

export const instanceRemovalStep = (instances: Doomed[]): Step[] =>
  removalStep(
    'instances',
    t('Delete its instances, while the operator can still clean up after them'),
    instances,
  );
