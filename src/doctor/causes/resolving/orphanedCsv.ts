import { ConfigMaps } from '../../../kube/kinds.ts';
import { nameOf } from '../../../kube/objects.ts';
import { packageOfCsv } from '../../../olm/classic/csv.ts';
import type { Operator } from '../../../olm/classic/operators.ts';
import { packageByName } from '../../../olm/classic/plans.ts';
import type { Clause } from '../../../olm/classic/resolverMessage.ts';
import { isPlanRunning } from '../../../olm/classic/status/installPlan.ts';
import { GENERATED_BY } from '../../../olm/gate.ts';
import { intentName } from '../../../olm/intents.ts';
import { InstallPlans, Subscriptions } from '../../../olm/kinds.ts';
import type { Csv } from '../../../olm/types.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, subjectOf, type Finding } from '../../finding.ts';
import type { Neighbourhood, Subscribed } from '../../neighbourhood.ts';
import { reinstalling } from '../../repair.ts';

/** CSVs with no Subscription, and those that a Subscription never recorded as its own. */
export function unreferencedCsvs(exam: Examination, hood: Neighbourhood, clauses: Clause[]): Finding[] {
  const { snapshot } = exam;
  const { namespace, operators, subscribed } = hood;
  if (!snapshot.sees(Subscriptions, namespace)) return [];
  const byPackage = new Map(subscribed.map((operator) => [operator.subscription.spec.name, operator]));
  const cited = new Set(clauses.flatMap((clause) => (clause.type === 'unreferenced' ? [clause.csv] : [])));
  const arriving = new Set(
    snapshot
      .list(InstallPlans, namespace)
      .filter(isPlanRunning)
      .flatMap(({ spec }) => spec.clusterServiceVersionNames),
  );
  return operators.flatMap((operator) => {
    const { csv, subscription } = operator;
    if (!csv || csv.metadata.deletionTimestamp || arriving.has(nameOf(csv))) return [];
    const settled = exam.longAgo(csv.metadata.creationTimestamp);
    if (subscription) {
      const neverRecorded = !subscription.status?.installedCSV && cited.has(nameOf(csv)) && settled;
      return neverRecorded ? [orphaned(csv, { ...operator, subscription }, hood)] : [];
    }
    const packageName = packageOf(csv, clauses);
    const heir = byPackage.get(packageName);
    if (!heir)
      return snapshot.get(ConfigMaps, intentName(packageName), namespace) ? [] : [unmanaged(csv, operator)];
    const isDependency = heir.subscription.metadata.annotations?.[GENERATED_BY] !== undefined;
    const isSure = cited.has(nameOf(csv))
      ? settled || !isDependency
      : settled && exam.longAgo(heir.subscription.metadata.creationTimestamp);
    return isSure ? [orphaned(csv, heir, hood)] : [];
  });
}

function packageOf(csv: Csv, clauses: Clause[]): string {
  const told = clauses.find(
    (clause) => clause.type === 'same-package' && clause.bundles.some((bundle) => bundle.csv === nameOf(csv)),
  );
  return packageOfCsv(csv) ?? (told?.type === 'same-package' ? told.packageName : packageByName(nameOf(csv)));
}

const orphaned = (csv: Csv, heir: Subscribed, { subscribed }: Neighbourhood) =>
  finding('orphaned-csv', csv, {
    message: t(
      'CSV {{csv}} is installed, but Subscription {{name}} does not know it as its own, and OLM cannot install the package twice.',
      { csv: nameOf(csv), name: heir.name },
    ),
    remedy: t(
      'Delete the CSV, with the Subscription pinned to its version, so that OLM installs it again. CRDs and instances stay.',
    ),
    evidence: quoteCondition(heir.subscription, 'ResolutionFailed'),
    affects: [...subscribed, subjectOf(csv)],
    repairs: packageOfCsv(csv) ? reinstalling(heir) : [],
  });

const unmanaged = (csv: Csv, operator: Operator) =>
  finding('unmanaged-csv', csv, {
    message: t('CSV {{csv}} has no Subscription, so it gets no upgrades.', { csv: nameOf(csv) }),
    remedy: t(
      'Uninstall it and install it from the catalog; its CRDs and instances stay. A Subscription made beside this CSV would block the namespace.',
    ),
    evidence: quote(csv, 'status.phase', csv.status?.phase),
    affects: [operator],
  });
