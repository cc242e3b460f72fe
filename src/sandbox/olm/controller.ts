import { ClusterRoleBindings, ClusterRoles, Crds, Deployments, Jobs, Namespaces } from '../../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../../kube/objects.ts';
import { COPIED_FROM } from '../../olm/classic/csv.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { follow } from '../follow.ts';
import { WorkQueue } from '../workQueue.ts';
import { reconcileCopies } from './csvCopies.ts';
import { reconcileCsv } from './csvPhases.ts';
import { reconcileGroups } from './groups.ts';
import { readNamespace } from './namespaceState.ts';
import { executePlan } from './planExecution.ts';
import { reconcileSubscriptions } from './subscriptions.ts';
import { UNPACK_LABEL } from './unpackJobs.ts';
import { isServed, ownerLabels, setStatus, type World } from './world.ts';

/** Whatever changes, the namespaces that it can affect are looked at again. */
export function startController(world: World, report: (line: string) => void, signal: AbortSignal): void {
  const { client } = world;
  const unfinished = new Set<string>();
  const withGroup = new Set<string>();

  async function reconcile(namespace: string): Promise<void> {
    const state = await readNamespace(client, namespace);
    const settled =
      state.csvs.every(({ status }) => status?.phase === 'Succeeded') &&
      state.subscriptions.every(
        ({ status }) => status?.state === 'AtLatestKnown' && status.conditions?.length === 1,
      );
    if (settled) unfinished.delete(namespace);
    else unfinished.add(namespace);
    await reconcileGroups(world, state);
    await reconcileSubscriptions(world, state);
    for (const plan of state.plans) await executePlan(world, plan, namespace);
    for (const csv of state.csvs) await reconcileCsv(world, csv, state);
    await reconcileCopies(world, state);
  }

  // Cluster-scoped objects cannot have a namespaced owner, so the garbage collector leaves these.
  async function removeGrants(csv: KubeObject): Promise<void> {
    const labelSelector = Object.entries(ownerLabels(csv))
      .map(([key, value]) => `${key}=${value}`)
      .join();
    for (const kind of [ClusterRoles, ClusterRoleBindings]) {
      for (const grant of await client.list({ kind, labelSelector })) await client.delete(kind, grant);
    }
  }

  const queue = new WorkQueue(reconcile, report, signal);
  const again = (namespaces: Set<string>) => () => namespaces.forEach((namespace) => queue.add(namespace));
  const own = (object: KubeObject) => queue.add(namespaceOf(object));
  const view = 'metadata';

  for (const kind of [Subscriptions, InstallPlans]) follow<KubeObject>(client, { kind, view }, signal, own);
  follow(client, { kind: Deployments, labelSelector: 'olm.owner', view }, signal, own);
  follow(client, { kind: Csvs, labelSelector: `!${COPIED_FROM}`, view }, signal, (csv, deleted) => {
    if (deleted) removeGrants(csv).catch(() => undefined);
    own(csv);
  });
  follow(client, { kind: OperatorGroups, view }, signal, (group) => {
    withGroup.add(namespaceOf(group));
    own(group);
    again(unfinished)();
  });
  follow(client, { kind: Jobs, labelSelector: UNPACK_LABEL, view }, signal, again(unfinished));
  follow(client, { kind: Crds, view }, signal, again(unfinished));
  follow(client, { kind: Namespaces, view }, signal, (namespace, deleted) => {
    if (deleted) withGroup.delete(nameOf(namespace));
    else again(withGroup)();
  });
  follow(client, { kind: CatalogSources }, signal, (source, deleted) => {
    const connectionState = {
      address: source.spec.address,
      lastObservedState: isServed(source) ? 'READY' : 'TRANSIENT_FAILURE',
    };
    if (!deleted) setStatus(world, CatalogSources, source, { connectionState }).catch(() => undefined);
    again(withGroup)();
  });
}
