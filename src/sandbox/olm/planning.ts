import { groupOf } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, ownerReferenceTo, type KubeObject } from '../../kube/objects.ts';
import { InstallPlans } from '../../olm/kinds.ts';
import type { InstallPlan, PlanStep, Subscription } from '../../olm/types.ts';
import { dependencySubscription, objectsOf, propertiesOf } from './bundleObjects.ts';
import type { Choice } from './resolver.ts';
import { configMapName } from './unpackJobs.ts';
import { setStatus, type World } from './world.ts';

const KEPT_PLANS = 5;

/** One plan for the whole namespace: owned by every Subscription, and Manual if any of them is. */
export async function createPlan(
  world: World,
  namespace: string,
  choices: Choice[],
  subscriptions: Subscription[],
  plans: InstallPlan[],
): Promise<InstallPlan> {
  const generations = [
    ...plans.map(({ spec }) => spec.generation),
    ...subscriptions.map(({ status }) => status?.installPlanGeneration),
  ];
  const manual = subscriptions.some(({ spec }) => spec.installPlanApproval === 'Manual');
  const steps = (await Promise.all(choices.map((choice) => stepsFor(choice, namespace)))).flat();
  const plan = await world.client.create(InstallPlans, {
    apiVersion: InstallPlans.apiVersion,
    kind: InstallPlans.kind,
    metadata: {
      name: '',
      generateName: 'install-',
      namespace,
      ownerReferences: subscriptions.map(ownerReferenceTo),
    },
    spec: {
      approval: manual ? 'Manual' : 'Automatic',
      approved: !manual,
      clusterServiceVersionNames: choices.map(({ bundle }) => bundle.name),
      generation: Math.max(0, ...generations.map((generation) => generation ?? 0)) + 1,
    },
  });
  const oldest = plans
    .toSorted((a, b) => (b.spec.generation ?? 0) - (a.spec.generation ?? 0))
    .slice(KEPT_PLANS - 1);
  for (const old of oldest) await world.client.delete(InstallPlans, old);
  const catalogSources = [...new Set(choices.map(({ source }) => nameOf(source)))];
  return setStatus(world, InstallPlans, plan, {
    phase: manual ? 'RequiresApproval' : 'Installing',
    plan: steps,
    catalogSources,
  });
}

async function stepsFor(choice: Choice, namespace: string): Promise<PlanStep[]> {
  const { bundle, source, replaces = '' } = choice;
  const [sourceName, sourceNamespace] = [nameOf(source), namespaceOf(source)];
  const step = (object: KubeObject, manifest: object): PlanStep => ({
    resolving: bundle.name,
    status: 'Unknown',
    resource: {
      ...{ group: groupOf(object), version: object.apiVersion.split('/').at(-1) ?? '', kind: object.kind },
      ...{ name: nameOf(object), manifest: JSON.stringify(manifest), sourceName, sourceNamespace },
    },
  });
  const reference = {
    kind: 'ConfigMap',
    name: configMapName(choice),
    namespace: sourceNamespace,
    catalogSourceName: sourceName,
    catalogSourceNamespace: sourceNamespace,
    replaces,
    properties: propertiesOf(bundle),
  };
  const subscription = dependencySubscription(choice);
  return [
    ...(choice.subscription
      ? []
      : [step(subscription, { metadata: subscription.metadata, spec: subscription.spec })]),
    ...(await objectsOf(bundle, namespace)).map((object) => step(object, reference)),
  ];
}
