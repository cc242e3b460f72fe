import { installationId } from '../../model/installation.ts';
import { bySeverity } from '../../model/state.ts';
import { diagnosisView } from '../../observer/diagnosis.ts';
import { serving } from '../../observer/serving.ts';
import type { Reader } from '../../observer/view.ts';

/** What the catalog's pages show of each installation, worst first. */
export function installsView(scope: string | undefined) {
  const view = serving(scope, diagnosisView({ beyondOperators: false }));
  return (reader: Reader) =>
    view(reader)
      ?.installations.map((found) => {
        const { namespace, packageName, catalog, version, outOfSight, health } = found;
        return {
          id: installationId(found),
          namespace,
          packageName,
          catalog,
          version,
          outOfSight,
          state: health.state,
        };
      })
      .sort(bySeverity);
}

export type Install = NonNullable<ReturnType<ReturnType<typeof installsView>>>[number];
