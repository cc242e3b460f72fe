import { discoverKind } from '../../kube/discovery.ts';
import { Crds, headerOf, ServiceAccounts, type Kind } from '../../kube/kinds.ts';
import { nameOf, ownerReferenceTo, type Crd, type KubeObject } from '../../kube/objects.ts';
import { hasCode, messageOf } from '../../kube/transport.ts';
import { packageInProperties } from '../../olm/classic/csv.ts';
import { stepsOf } from '../../olm/classic/plans.ts';
import { GENERATED_BY } from '../../olm/gate.ts';
import { Csvs, InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan, PlanStep } from '../../olm/types.ts';
import { jsonOrUndefined, textAt } from '../../text/json.ts';
import { bundlesOf } from '../catalog/package.ts';
import { objectsOf, shortHash } from './bundleObjects.ts';
import { ownerLabels, setStatus, type World } from './world.ts';

class Fatal extends Error {}

/** Applies an approved plan's steps in order. Like OLM, it overwrites whatever has the same name. */
export async function executePlan(world: World, plan: InstallPlan, namespace: string): Promise<void> {
  if (!plan.spec.approved || !['RequiresApproval', 'Installing'].includes(plan.status?.phase ?? '')) return;
  const steps = structuredClone(stepsOf(plan));
  const objects = await objectsFor(world, steps, namespace);
  const csvs = new Map<string, KubeObject>();
  let outcome: InstallPlan['status'] = {
    phase: 'Complete',
    conditions: [{ type: 'Installed', status: 'True' }],
  };
  try {
    for (const [index, step] of steps.entries()) {
      const object = objects[index];
      if (!object) throw new Fatal(`the catalog no longer holds ${step.resolving}`);
      const { result, applied } = await apply(world, object, namespace, plan, csvs.get(step.resolving));
      if (object.kind === Csvs.kind) csvs.set(step.resolving, applied);
      step.status = result;
    }
  } catch (error) {
    if (!(error instanceof Fatal) && !hasCode(error, 400, 413, 422)) throw error;
    const message = messageOf(error);
    outcome = {
      phase: 'Failed',
      message,
      conditions: [{ type: 'Installed', status: 'False', reason: 'InstallComponentFailed', message }],
    };
  }
  await setStatus(world, InstallPlans, plan, { ...plan.status, ...outcome, plan: steps });
}

async function objectsFor({ catalog }: World, steps: PlanStep[], namespace: string) {
  const byBundle = new Map<string, KubeObject[]>();
  const objects: (KubeObject | undefined)[] = [];
  for (const { resolving, resource } of steps) {
    const manifest = jsonOrUndefined(resource.manifest);
    if (resource.kind === Subscriptions.kind) {
      objects.push({ ...headerOf(Subscriptions, resource.name), ...(manifest as object) });
      continue;
    }
    const pkg = catalog.get(packageInProperties(textAt(manifest, 'properties')) ?? '');
    const bundle = pkg && bundlesOf(pkg).find(({ name }) => name === resolving);
    if (bundle && !byBundle.has(resolving))
      byBundle.set(resolving, await objectsOf(bundle, namespace, textAt(manifest, 'replaces')));
    objects.push(byBundle.get(resolving)?.shift());
  }
  return objects;
}

async function apply(
  world: World,
  object: KubeObject,
  namespace: string,
  plan: InstallPlan,
  csv: KubeObject | undefined,
) {
  const { client } = world;
  const kind = await discoverKind(client, object.apiVersion, object.kind);
  if (!kind) {
    throw new Fatal(
      `api-server resource not found installing ${object.kind} ${nameOf(object)}: GroupVersionKind ${object.apiVersion}, Kind=${object.kind} not found on the cluster. This API may have been deprecated and removed, see https://kubernetes.io/docs/reference/using-api/deprecation-guide/ for more information.`,
    );
  }
  const wanted = { ...object, status: undefined, metadata: metadataFor(object, kind, namespace, plan, csv) };
  const existing = await client.find(kind, nameOf(object), namespace);
  if (!existing) return { result: 'Created', applied: await client.create(kind, wanted) };
  if ([Csvs.kind, Subscriptions.kind].includes(kind.kind)) return { result: 'Present', applied: existing };
  if (kind.kind === Crds.kind) expectStoredVersionsKept(existing, object);
  const { resourceVersion, annotations } = existing.metadata;
  const metadata = {
    ...wanted.metadata,
    resourceVersion,
    annotations: { ...annotations, ...wanted.metadata.annotations },
  };
  const kept = [ServiceAccounts.kind, 'Service'].includes(kind.kind) ? existing : {};
  return { result: 'Present', applied: await client.replace(kind, { ...wanted, ...kept, metadata }) };
}

function metadataFor(
  { metadata }: KubeObject,
  kind: Kind,
  namespace: string,
  plan: InstallPlan,
  csv: KubeObject | undefined,
) {
  const isGrant = csv && metadata.labels?.['olm.permissions.hash'];
  const alongside = csv && `${namespace}/${nameOf(csv)}`;
  return {
    name: metadata.name,
    namespace: kind.namespaced ? namespace : undefined,
    labels: { ...metadata.labels, 'olm.managed': 'true', ...(isGrant && ownerLabels(csv)) },
    annotations: {
      ...metadata.annotations,
      ...(kind.kind === Subscriptions.kind && { [GENERATED_BY]: nameOf(plan) }),
      ...(kind.kind === Crds.kind &&
        alongside && {
          [`operatorframework.io/installed-alongside-${shortHash(alongside).slice(0, 16)}`]: alongside,
        }),
    },
    ownerReferences: csv && kind.namespaced ? [ownerReferenceTo(csv)] : undefined,
  };
}

function expectStoredVersionsKept(existing: Crd, wanted: Crd): void {
  const dropped = existing.status?.storedVersions?.find(
    (stored) => !wanted.spec?.versions?.some(({ name }) => name === stored),
  );
  if (!dropped) return;
  throw new Fatal(
    `risk of data loss updating "${nameOf(wanted)}": new CRD removes version ${dropped} that is listed as a stored version on the existing CRD`,
  );
}
