import { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import { Snapshot } from '../../kube/snapshot.ts';
import { packageOfCsv } from '../../olm/csv.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { csvsQuery, findOperator, type Operator } from '../../olm/operators.ts';
import { holds } from '../../olm/plans.ts';
import type { Csv, InstallPlan, Subscription } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import { Hopeless } from '../errors.ts';

export const readNamespace = (client: KubeClient, namespace: string): Promise<Snapshot> =>
  readSnapshot(client, [
    csvsQuery(namespace),
    ...[Subscriptions, InstallPlans, OperatorGroups].map((kind) => ({ kind, namespace })),
  ]);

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
