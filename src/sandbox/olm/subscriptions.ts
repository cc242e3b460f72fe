import { nameOf, namespaceOf, type Condition } from '../../kube/objects.ts';
import { deprecationOf } from '../../olm/bundle/fileCatalog.ts';
import { GENERATED_BY } from '../../olm/gate.ts';
import { CatalogSources, Subscriptions } from '../../olm/kinds.ts';
import type { CatalogSource, InstallPlan, Subscription } from '../../olm/types.ts';
import type { NamespaceState } from './namespaceState.ts';
import { createPlan } from './planning.ts';
import { resolve, Unsatisfiable, type Choice } from './resolver.ts';
import { isUnpacked } from './unpackJobs.ts';
import { GLOBAL_NAMESPACE, isServed, setStatus, type World } from './world.ts';

type Status = NonNullable<Subscription['status']>;

interface Outcome {
  condition?: Condition;
  choices?: Choice[];
  plan?: InstallPlan;
}

const holding = (type: string, reason: string, message?: string): Condition => ({
  type,
  status: 'True',
  reason,
  message,
});

/** OLM resolves a namespace as one unit, and only when it has exactly one OperatorGroup. */
export async function reconcileSubscriptions(world: World, state: NamespaceState): Promise<void> {
  if (state.subscriptions.length === 0) return;
  const sources = (await world.client.list({ kind: CatalogSources })).filter((source) =>
    [state.namespace, GLOBAL_NAMESPACE].includes(namespaceOf(source)),
  );
  const resolvable = state.groups.length === 1;
  const subscriptions = state.subscriptions.map((found) => ({
    ...found,
    status: resolvable ? observed(found, state) : found.status,
  }));
  const outcome: Outcome = resolvable ? await advance(world, { ...state, subscriptions }, sources) : {};
  for (const [index, subscription] of subscriptions.entries()) {
    const choice = outcome.choices?.find((found) => found.subscription === subscription);
    const status: Status = {
      ...subscription.status,
      ...(choice && outcome.plan && pointAt(outcome.plan, choice.bundle.name)),
    };
    const plan = [outcome.plan, ...state.plans].find(
      (found) => found && nameOf(found) === status.installPlanRef?.name,
    );
    const conditions = [
      catalogHealth(subscription, sources),
      outcome.condition,
      planCondition(plan),
      deprecation(world, subscription),
    ];
    status.conditions = conditions.filter((condition) => condition !== undefined);
    await setStatus(world, Subscriptions, state.subscriptions[index] ?? subscription, status);
  }
}

function pointAt(plan: InstallPlan, currentCSV: string | undefined): Status {
  const { apiVersion, kind, metadata } = plan;
  const installPlanRef = {
    apiVersion,
    kind,
    name: metadata.name,
    namespace: metadata.namespace,
    uid: metadata.uid,
  };
  return { currentCSV, installPlanRef, installPlanGeneration: plan.spec.generation, state: 'UpgradePending' };
}

/** The status that follows from the plans and CSVs that exist. */
function observed({ metadata, spec, status = {} }: Subscription, { plans, csvs }: NamespaceState): Status {
  const planNamed = (name?: string) => plans.find((plan) => nameOf(plan) === name);
  const parent = !status.installPlanRef && planNamed(metadata.annotations?.[GENERATED_BY]);
  const next = parent ? { ...pointAt(parent, spec.startingCSV), installPlanGeneration: undefined } : status;
  if (!next.currentCSV) return next;
  if (csvs.some((csv) => nameOf(csv) === next.currentCSV))
    return { ...next, state: 'AtLatestKnown', installedCSV: next.currentCSV };
  // A waiting plan that is deleted comes back.
  const lostPlan =
    next.state === 'UpgradePending' &&
    !planNamed(next.installPlanRef?.name) &&
    next.installedCSV !== next.currentCSV;
  return lostPlan
    ? { ...next, state: undefined, currentCSV: undefined, installPlanRef: undefined }
    : { ...next, state: 'UpgradePending' };
}

async function advance(
  world: World,
  { namespace, subscriptions, csvs, plans }: NamespaceState,
  sources: CatalogSource[],
): Promise<Outcome> {
  const down = sources.find((source) => !isServed(source));
  if (down) {
    const message = `error using catalogsource ${namespaceOf(down)}/${nameOf(down)}: failed to list bundles: rpc error: code = Unavailable`;
    return { condition: holding('ResolutionFailed', 'ErrorPreventedResolution', message) };
  }
  let choices: Choice[];
  try {
    choices = resolve({ catalog: world.catalog, sources, subscriptions, csvs });
  } catch (error) {
    if (!(error instanceof Unsatisfiable)) throw error;
    return { condition: holding('ResolutionFailed', 'ConstraintsNotSatisfiable', error.message) };
  }
  const changed = choices.filter(
    ({ subscription, bundle }) => subscription && subscription.status?.currentCSV !== bundle.name,
  );
  if (changed.length === 0) return {};
  const unpacked = await Promise.all(choices.map((choice) => isUnpacked(world, choice)));
  if (unpacked.includes(false)) return { condition: holding('BundleUnpacking', 'UnpackingInProgress') };
  return { choices: changed, plan: await createPlan(world, namespace, choices, subscriptions, plans) };
}

function catalogHealth({ spec }: Subscription, sources: CatalogSource[]): Condition {
  const type = 'CatalogSourcesUnhealthy';
  return sources.some(
    (source) => nameOf(source) === spec.source && namespaceOf(source) === spec.sourceNamespace,
  )
    ? {
        type,
        status: 'False',
        reason: 'AllCatalogSourcesHealthy',
        message: 'all available catalogsources are healthy',
      }
    : holding(
        type,
        'UnhealthyCatalogSourceFound',
        `targeted catalogsource ${spec.sourceNamespace}/${spec.source} missing`,
      );
}

function planCondition(plan: InstallPlan | undefined): Condition | undefined {
  const phase = plan?.status?.phase;
  if (phase === 'Failed')
    return holding('InstallPlanFailed', 'InstallComponentFailed', plan?.status?.message);
  return phase && phase !== 'Complete' ? holding('InstallPlanPending', phase) : undefined;
}

function deprecation({ catalog }: World, { spec }: Subscription): Condition | undefined {
  const pkg = catalog.get(spec.name);
  const found = pkg && deprecationOf(pkg, 'olm.package');
  return found && holding('PackageDeprecated', 'Deprecated', `olm.package/${spec.name}: ${found.message}`);
}
