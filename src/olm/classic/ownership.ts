import { nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { textAt } from '../../text/json.ts';
import { Csvs, InstallPlans, Subscriptions } from '../kinds.ts';
import type { Csv, InstallPlan, Subscription } from '../types.ts';
import { apiGroup, apisOf, isCopied, packageOfCsv, propertiesOf } from './csv.ts';
import { currentPlan, holds, isWaiting, packagesOf, stepsOf } from './plans.ts';

/** OLM makes every Subscription in a namespace an owner of each new plan, so these three lists differ. */
export interface PlanOwnership {
  plan: InstallPlan;
  owners: { name: string; exists: boolean }[];
  installsFor: string[];
  pointedAtBy: string[];
  csvs: { name: string; exists: boolean }[];
  crds: string[];
  current: boolean;
  superseded: boolean;
  stale: boolean;
}

export function installsFor(plan: InstallPlan, { spec, status }: Subscription): boolean {
  return (
    holds(plan, status?.currentCSV) ||
    holds(plan, status?.installedCSV) ||
    packagesOf(plan).includes(spec.name)
  );
}

export const owns = (subscription: Subscription, { metadata }: InstallPlan) =>
  metadata.ownerReferences?.some(({ uid }) => uid === subscription.metadata.uid) ?? false;

/** None of its owners, by UID, is a Subscription that it installs for. */
export const isStale = (plan: InstallPlan, subscriptions: Subscription[]): boolean =>
  !subscriptions.some((subscription) => owns(subscription, plan) && installsFor(plan, subscription));

/** A stale plan that still runs may be bringing in a dependency, whose Subscription never owns it. */
export const isClearable = (plan: InstallPlan, subscriptions: Subscription[]): boolean =>
  isStale(plan, subscriptions) &&
  (isWaiting(plan) || ['Complete', 'Failed'].includes(plan.status?.phase ?? ''));

/** Newest first. */
export function ownershipIn(snapshot: Snapshot, namespace: string): PlanOwnership[] {
  const subscriptions = snapshot.list(Subscriptions, namespace);
  const current = currentPlan(snapshot, namespace);
  return snapshot
    .list(InstallPlans, namespace)
    .toSorted((a, b) => (b.spec.generation ?? 0) - (a.spec.generation ?? 0))
    .map((plan) => ({
      plan,
      owners: (plan.metadata.ownerReferences ?? []).map(({ name, uid }) => ({
        name,
        exists: subscriptions.some(({ metadata }) => metadata.uid === uid),
      })),
      installsFor: subscriptions.filter((subscription) => installsFor(plan, subscription)).map(nameOf),
      pointedAtBy: subscriptions
        .filter(({ status }) => status?.installPlanRef?.name === nameOf(plan))
        .map(nameOf),
      csvs: plan.spec.clusterServiceVersionNames.map((name) => ({
        name,
        exists: snapshot.get(Csvs, name, namespace) !== undefined,
      })),
      crds: [
        ...new Set(
          stepsOf(plan)
            .filter(({ resource }) => resource.kind === 'CustomResourceDefinition')
            .map(({ resource }) => resource.name),
        ),
      ],
      current: plan === current,
      superseded: plan !== current && isWaiting(plan),
      stale: isStale(plan, subscriptions),
    }));
}

export const crdNamesOf = (csv: Csv, relation: 'owned' | 'required'): string[] => [
  ...new Set(csv.spec.customresourcedefinitions?.[relation]?.map(({ name }) => name)),
];

export const installedCsvs = (snapshot: Snapshot): Csv[] =>
  snapshot.list(Csvs).filter((csv) => !isCopied(csv));

/** OLM resolves dependencies within one namespace, by API or by package. */
export function dependsOn(csv: Csv, provider: Csv): boolean {
  if (csv === provider || namespaceOf(csv) !== namespaceOf(provider)) return false;
  const kindOf = (api: Parameters<typeof apiGroup>[0]) => `${api.kind}.${apiGroup(api)}`;
  const provided = apisOf(provider.spec, 'owned').map(kindOf);
  const required = [
    ...apisOf(csv.spec, 'required').map(kindOf),
    ...propertiesOf(csv, 'olm.gvk.required').map(
      (api) => `${textAt(api, 'kind') ?? ''}.${textAt(api, 'group') ?? ''}`,
    ),
  ];
  return (
    required.some((api) => provided.includes(api)) ||
    propertiesOf(csv, 'olm.package.required').some(
      (needed) => textAt(needed, 'packageName') === packageOfCsv(provider),
    )
  );
}

/** None, if the Subscriptions that decide it could not be read. */
export function clearablePlans(snapshot: Snapshot, namespace: string): InstallPlan[] {
  const subscriptions = snapshot.list(Subscriptions, namespace);
  return snapshot.sees(Subscriptions, namespace)
    ? snapshot.list(InstallPlans, namespace).filter((plan) => isClearable(plan, subscriptions))
    : [];
}
