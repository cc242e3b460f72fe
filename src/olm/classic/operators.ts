import { Crds, Deployments, Pods } from '../../kube/kinds.ts';
import { coveringSelectors } from '../../kube/labels.ts';
import { nameOf, namespaceOf, type KubeObject, type Pod } from '../../kube/objects.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { titleOf, type PackageId } from '../../model/package.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../kinds.ts';
import type { Csv, InstallPlan, Subscription } from '../types.ts';
import { COPIED_FROM, deploymentsOf, isCopied, packageOfCsv } from './csv.ts';
import { holds, planFor } from './plans.ts';

/** One install, joined from the objects that OLM spreads it over. It has a Subscription, a CSV, or both. */
export interface Operator {
  namespace: string;
  /** The Subscription's name, else the CSV's. */
  name: string;
  title: string;
  packageName?: string;
  subscription?: Subscription;
  plan?: InstallPlan;
  /** The newest of its CSVs. */
  csv?: Csv;
  /** During an upgrade it has more than one. */
  csvs: Csv[];
}

export type OperatorName = Pick<Operator, 'namespace' | 'name'>;

export const subscriptionsQuery = (namespace?: string): Query<Subscription> => ({
  kind: Subscriptions,
  namespace,
});

export const subscribedPackage = ({ spec }: Subscription): Required<PackageId> => ({
  catalogNamespace: spec.sourceNamespace,
  catalog: spec.source,
  name: spec.name,
});

export const csvsQuery = (namespace?: string): Query<Csv> => ({
  kind: Csvs,
  namespace,
  labelSelector: `!${COPIED_FROM}`,
  view: 'brief',
});

/** What an operator's status needs, except its pods and discovery. */
export const operatorQueries = (namespace?: string): Query[] => [
  subscriptionsQuery(namespace),
  csvsQuery(namespace),
  { kind: InstallPlans, namespace, view: 'brief' },
  { kind: OperatorGroups, namespace },
  { kind: Deployments, namespace, labelSelector: 'olm.owner', view: 'brief' },
  { kind: Crds, view: 'metadata' },
];

/** OLM puts no label of its own on pods, so they are found through the Deployments. */
export function podQueries(snapshot: Snapshot, namespace?: string): Query<Pod>[] {
  const selectors = snapshot.list(Deployments, namespace).map(({ spec }) => spec.selector ?? {});
  return coveringSelectors(selectors).map((labelSelector) => ({
    kind: Pods,
    namespace,
    labelSelector,
    view: 'brief',
  }));
}

// By their ReplicaSet's name, as selectors such as control-plane=controller-manager are shared by unrelated operators.
const deploymentNames = ({ metadata: { ownerReferences = [] } }: Pod) =>
  ownerReferences.map(({ name }) => name.slice(0, name.lastIndexOf('-')));

/** Without evicted and terminating pods, which linger after their replacements run. */
export const podsOf = (snapshot: Snapshot, namespace: string, deployment: string): Pod[] =>
  (snapshot.grouped(Pods, deploymentNames, namespace).get(deployment) ?? []).filter(
    ({ metadata, status }) =>
      !metadata.deletionTimestamp && !['Failed', 'Succeeded'].includes(status?.phase ?? ''),
  );

export const podsOfOperator = (snapshot: Snapshot, { csv, namespace }: Operator): Pod[] =>
  (csv ? deploymentsOf(csv) : []).flatMap(({ name }) => podsOf(snapshot, namespace, name));

export function operatorsIn(snapshot: Snapshot, namespace?: string): Operator[] {
  const subscribed = snapshot.list(Subscriptions, namespace).map((subscription) => {
    const { currentCSV, installedCSV } = subscription.status ?? {};
    const csvs = [
      ...new Set([currentCSV, installedCSV].flatMap((name) => lineage(snapshot, subscription, name))),
    ];
    return {
      namespace: namespaceOf(subscription),
      name: nameOf(subscription),
      title: titleOf(subscription.spec.name, csvs[0]?.spec),
      packageName: subscription.spec.name,
      subscription,
      plan: planFor(snapshot, subscription),
      csv: csvs[0],
      csvs,
    };
  });
  const claimed = new Set(subscribed.flatMap(({ csvs }) => csvs));
  const unsubscribed = snapshot
    .list(Csvs, namespace)
    .filter((csv) => !isCopied(csv) && !claimed.has(csv))
    .map((csv) => ({
      namespace: namespaceOf(csv),
      name: nameOf(csv),
      title: titleOf(nameOf(csv), csv.spec),
      packageName: packageOfCsv(csv),
      csv,
      csvs: [csv],
    }));
  return [...subscribed, ...unsubscribed];
}

/** The named CSV, and those it replaces that still exist. */
function lineage(snapshot: Snapshot, subscription: Subscription, name: string | undefined): Csv[] {
  const found: Csv[] = [];
  let csv = snapshot.get(Csvs, name, namespaceOf(subscription));
  while (csv && !isCopied(csv) && !found.includes(csv)) {
    found.push(csv);
    csv = snapshot.get(Csvs, csv.spec.replaces, namespaceOf(subscription));
  }
  return found;
}

/** By the name of its Subscription, its package or one of its CSVs. */
export function findOperator(snapshot: Snapshot, namespace: string, name: string): Operator | undefined {
  const operators = operatorsIn(snapshot, namespace);
  return (
    operators.find((operator) => operator.name === name) ??
    operators.find(({ packageName, csvs }) => packageName === name || csvs.map(nameOf).includes(name))
  );
}

/** The operators that a Subscription, InstallPlan or CSV is part of. */
export function operatorsOfObject(snapshot: Snapshot, object: KubeObject): Operator[] {
  const name = nameOf(object);
  return operatorsIn(snapshot, homeNamespaceOf(object)).filter(({ subscription, csvs }) => {
    if (object.kind === Subscriptions.kind) return subscription?.metadata.name === name;
    const csvNames = [subscription?.status?.currentCSV, ...csvs.map(nameOf)];
    return object.kind === Csvs.kind
      ? csvNames.includes(name)
      : csvNames.some((csv) => holds(object as InstallPlan, csv));
  });
}

/** Where the operator runs, also for a copied CSV. */
export const homeNamespaceOf = (object: KubeObject): string =>
  object.metadata.labels?.[COPIED_FROM] ?? namespaceOf(object);
