import type { KubeClient } from '../../kube/client.ts';
import type { Kind } from '../../kube/kinds.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { packagesOf } from '../../olm/classic/plans.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { InstallPlans, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan } from '../../olm/types.ts';
import { objectId, placeOf } from '../../review/evidence.ts';
import { textAt } from '../../text/json.ts';
import { listOf, someOf, t } from '../../text/translate.ts';
import { Dependents } from '../cascade.ts';
import { Moved } from '../errors.ts';
import { uidOf, type Doomed, type StepOf } from '../plan.ts';
import { lastingFor, waitUntil, type Run } from '../run.ts';
import { TIMINGS } from '../timings.ts';
import { isGenerated, mayOwnData } from '../worth.ts';
import { asReviewed, changedSince } from './asReviewed.ts';
import { keep } from './keeping/keep.ts';
import { csvsOfPackage } from './subscribed.ts';

type Removal = Pick<StepOf<'delete'>, 'objects' | 'takes' | 'awaitGone' | 'csvsOf' | 'keeping'>;

export async function remove(
  run: Run,
  { objects, takes = [], awaitGone = [], csvsOf, keeping }: Removal,
): Promise<void> {
  const { client } = run;
  if (csvsOf) await expectNoSuccessor(run, csvsOf, objects);
  // What was edited since the step that first kept it is kept as it is now.
  if (keeping) await keep(run, keeping);
  await expectAllShown(run, objects);
  for (const { kind, object, emptyOf } of objects) {
    await expectNoObjects(client, object, emptyOf);
    await asReviewed(client, { kind, object }, (live) => {
      if (kind.kind === Subscriptions.kind && versionsIn(live) !== versionsIn(object))
        throw changedSince(object);
      return client.delete(kind, live, live.metadata.resourceVersion);
    });
  }
  const left = [...objects, ...takes, ...awaitGone];
  // One at a time, so that a thousand objects need one watch and not a thousand.
  await waitUntil(run, async (watched) => {
    for (let [next] = left; next; left.shift(), [next] = left) {
      const { name, namespace } = next.object.metadata;
      const { kind, object } = next;
      const isThere = (found?: KubeObject): found is KubeObject =>
        found !== undefined && uidOf(found) === uidOf(object);
      if (!isThere(await client.find(kind, name, namespace).catch(ignoring(403)))) continue;
      const live = await watched.find(kind, name, namespace);
      if (!isThere(live)) continue;
      const values = { object: objectId(live), finalizers: listOf(live.metadata.finalizers ?? []) };
      return values.finalizers
        ? t('Waiting for {{object}} to go, which waits for {{finalizers}}.', values)
        : t('Waiting for {{object}} to go.', values);
    }
    return undefined;
  });
}

/** Minutes may have passed since the proposal, in which an operator can come to own more. */
async function expectAllShown({ client, agreed }: Run, doomed: Doomed[]): Promise<void> {
  const owners = doomed.filter(mayOwnData).map(({ object }) => object);
  const { objects } = await new Dependents(client).of(owners);
  const unseen = objects.filter((seen) => !agreed.has(uidOf(seen.object)) && !isGenerated(seen));
  if (unseen.length > 0)
    throw new Moved(
      t('{{objects}} would go too, and was not shown.', {
        objects: someOf(
          unseen.map(({ object }) => objectId(object)),
          5,
        ),
      }),
    );
}

/** An upgrade that OLM had begun goes on without its Subscription. */
async function expectNoSuccessor(
  run: Run,
  { namespace, packageName }: PackageIn,
  shown: Doomed[],
): Promise<void> {
  const uids = shown.map(({ object }) => uidOf(object));
  const isSlow = lastingFor(TIMINGS.lastingFailure);
  await waitUntil(run, async (client, again) => {
    const snapshot = await readNamespace(client, namespace);
    const csvs = csvsOfPackage(snapshot, namespace, packageName);
    const successor = csvs.find((csv) => !uids.includes(uidOf(csv)));
    const isPlanned = snapshot
      .list(InstallPlans, namespace)
      .some((plan) => isPlanRunning(plan) && packagesOf(plan).includes(packageName) && !isHeldUp(plan));
    if ((isPlanned || (successor && csvs.length > 1)) && !isSlow(true, again))
      return t('Waiting for an upgrade that OLM has begun.');
    if (successor) throw new Moved(t('OLM has installed {{name}} meanwhile.', { name: nameOf(successor) }));
    return undefined;
  });
}

const versionsIn = (subscription: KubeObject) =>
  ['currentCSV', 'installedCSV'].map((field) => textAt(subscription, 'status', field)).join();

const isHeldUp = ({ status }: InstallPlan) => Boolean(status?.message);

export async function expectNoObjects(
  client: KubeClient,
  crd: KubeObject,
  kind: Kind | undefined,
): Promise<void> {
  const unseen = (kind && (await client.list({ kind, view: 'metadata' }).catch(ignoring(404)))) ?? [];
  if (unseen.length === 0) return;
  throw new Moved(
    t('{{name}} still has objects, which would go with it: {{objects}}.', {
      name: nameOf(crd),
      objects: someOf(unseen.map(placeOf), 5),
    }),
  );
}
