import { nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { packageOfCsv } from '../../olm/classic/csv.ts';
import { findOperator, type Operator } from '../../olm/classic/operators.ts';
import { holds } from '../../olm/classic/plans.ts';
import { Csvs, InstallPlans } from '../../olm/kinds.ts';
import type { Csv, InstallPlan, Subscription } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { Hopeless } from '../errors.ts';

export type Subscribed = Operator & { subscription: Subscription };

export function subscribed(snapshot: Snapshot, namespace: string, name: string): Subscribed {
  const operator = findOperator(snapshot, namespace, name);
  if (!operator?.subscription) throw new Hopeless(t('Subscription {{name}} does not exist.', { name }));
  return { ...operator, subscription: operator.subscription };
}

export const csvsOfPackage = (snapshot: Snapshot, namespace: string, packageName: string): Csv[] =>
  snapshot.list(Csvs, namespace).filter((csv) => packageOfCsv(csv) === packageName);

/** The plans that install its CSVs. Its Subscription points at the next upgrade's while these may still be running. */
export const plansOfCsvs = (snapshot: Snapshot, { namespace, csvs }: Operator): InstallPlan[] =>
  snapshot
    .list(InstallPlans, namespace)
    .filter((plan) => plan.spec.approved && csvs.some((csv) => holds(plan, nameOf(csv))));
