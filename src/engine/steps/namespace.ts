import { KubeClient } from '../../kube/client.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import { Snapshot } from '../../kube/snapshot.ts';
import { packageOfCsv } from '../../olm/csv.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { csvsQuery, findOperator, type Operator } from '../../olm/operators.ts';
import type { Csv, Subscription } from '../../olm/types.ts';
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
