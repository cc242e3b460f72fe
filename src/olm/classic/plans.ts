import { nameOf, namespaceOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { GroupVersionKind } from '../../model/bundle.ts';
import { jsonOrUndefined, textAt } from '../../text/json.ts';
import { listOf, t } from '../../text/translate.ts';
import { Csvs, InstallPlans, Subscriptions } from '../kinds.ts';
import type { InstallPlan, PlanStep, Subscription } from '../types.ts';
import { packageInProperties, PROPERTIES } from './csv.ts';

export const stepsOf = (plan: InstallPlan): PlanStep[] => plan.status?.plan ?? [];

export const apiVersionOf = ({ group, version }: GroupVersionKind): string =>
  [group, version].filter(Boolean).join('/');

/** The properties of the bundle behind a CSV's step: beside the reference to its ConfigMap, or on the CSV itself. */
export function propertiesOfStep({ resource }: PlanStep): string | undefined {
  const manifest = resource.kind === Csvs.kind ? jsonOrUndefined(resource.manifest) : undefined;
  return textAt(manifest, 'properties') ?? textAt(manifest, 'metadata', 'annotations', PROPERTIES);
}

/** For where nothing else says: CSVs are nearly always named after their package. */
export const packageByName = (csvName: string): string => csvName.replace(/\.v?\d.*$/, '');

export const packagesOf = (plan: InstallPlan): string[] =>
  plan.spec.clusterServiceVersionNames.map((name) => {
    const step = stepsOf(plan).find(({ resource }) => resource.kind === Csvs.kind && resource.name === name);
    return packageInProperties(step && propertiesOfStep(step)) ?? packageByName(name);
  });

export const isWaiting = (plan: InstallPlan): boolean =>
  !plan.spec.approved && plan.status?.phase === 'RequiresApproval';

export function newestPlan(plans: InstallPlan[]): InstallPlan | undefined {
  const generation = (plan: InstallPlan) => plan.spec.generation ?? 0;
  return plans.toSorted((a, b) => generation(b) - generation(a))[0];
}

/** The namespace's highest generation. A Subscription's `installPlanRef` can point at an older one. */
export const currentPlan = (snapshot: Snapshot, namespace: string): InstallPlan | undefined =>
  newestPlan(snapshot.list(InstallPlans, namespace));

export const holds = (plan: InstallPlan, csvName: string | undefined): boolean =>
  csvName !== undefined && plan.spec.clusterServiceVersionNames.includes(csvName);

/** OLM adds a Subscription step for each operator that it brings in as a dependency. */
export const isDependency = (plan: InstallPlan, csvName: string): boolean =>
  stepsOf(plan).some(
    ({ resolving, resource }) => resolving === csvName && resource.kind === Subscriptions.kind,
  );

/** The plan that installs, or would install, the version that this Subscription is after. */
export function planFor(snapshot: Snapshot, subscription: Subscription): InstallPlan | undefined {
  const namespace = namespaceOf(subscription);
  const referred = snapshot.get(InstallPlans, subscription.status?.installPlanRef?.name, namespace);
  if (referred && !isWaiting(referred)) return referred;
  const since = subscription.status?.installPlanGeneration ?? 0;
  const holding = snapshot
    .list(InstallPlans, namespace)
    .filter((plan) => holds(plan, subscription.status?.currentCSV) && (plan.spec.generation ?? 0) >= since);
  return newestPlan(holding) ?? referred;
}

/** Why this waiting plan must not be approved, if there is a reason. */
export function approvalObjection(snapshot: Snapshot, plan: InstallPlan): string | undefined {
  const namespace = namespaceOf(plan);
  const current = currentPlan(snapshot, namespace);
  if (current && nameOf(current) !== nameOf(plan)) {
    return t('InstallPlan {{newer}} has superseded this plan.', { newer: nameOf(current) });
  }
  const wanted = new Set(snapshot.list(Subscriptions, namespace).map(({ status }) => status?.currentCSV));
  const unwanted = plan.spec.clusterServiceVersionNames.filter(
    (csv) => !wanted.has(csv) && !isDependency(plan, csv),
  );
  return unwanted.length > 0
    ? t('It would also install {{csvs}}, which no Subscription here asks for.', { csvs: listOf(unwanted) })
    : undefined;
}
