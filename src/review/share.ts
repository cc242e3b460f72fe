import { valuesIn } from '../olm/classic/csv.ts';
import { isDependency, propertiesOfStep, stepsOf } from '../olm/classic/plans.ts';
import type { InstallPlan } from '../olm/types.ts';
import { textAt } from '../text/json.ts';

/** The packages and APIs that a CSV of the plan offers, or with `.required` those that it needs. */
function offersOf(plan: InstallPlan, csvName: string, suffix = ''): string[] {
  const properties = stepsOf(plan)
    .filter(({ resolving }) => resolving === csvName)
    .map(propertiesOfStep)
    .find(Boolean);
  return ['olm.package', 'olm.gvk']
    .flatMap((type) => valuesIn(properties, type + suffix))
    .map(
      (value) =>
        textAt(value, 'packageName') ?? ['group', 'version', 'kind'].map((key) => textAt(value, key)).join(),
    );
}

/** The part of a plan that is there because of one CSV: itself, and the dependencies that it brings. */
export function shareOf(plan: InstallPlan, csvName: string): InstallPlan {
  const dependencies = plan.spec.clusterServiceVersionNames.filter((name) => isDependency(plan, name));
  const names = new Set([csvName]);
  for (const name of names) {
    const needs = offersOf(plan, name, '.required');
    for (const other of dependencies)
      if (offersOf(plan, other).some((offer) => needs.includes(offer))) names.add(other);
  }
  return {
    ...plan,
    spec: { ...plan.spec, clusterServiceVersionNames: [...names] },
    status: plan.status && {
      ...plan.status,
      plan: stepsOf(plan).filter(({ resolving }) => names.has(resolving)),
    },
  };
}
