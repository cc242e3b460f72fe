import { dequal } from 'dequal';
import { liveLookup } from '../../kube/lookup';
import { headerOf, Secrets, type Kind } from '../../kube/kinds';
import { nameOf, ownerReferenceTo, type KubeObject, type Manifest } from '../../kube/objects';
import { chosenApproval, GATE } from '../../olm/gate';
import { Subscriptions } from '../../olm/kinds';
import type { Subscription } from '../../olm/types';
import { fromBase64, toBase64 } from '../../text/base64';
import { t } from '../../text/translate';
import type { Run, StepOf } from '../plan';
import { asWritten } from '../yaml';
import { create } from './create';
import { readNamespace, subscribed } from './gate';
import { subscribeHeld } from './subscribe';
import { Hopeless, waitUntil } from './waiting';

/** What a reinstall must carry over. Settings and Secrets may be in it, so it is kept in a Secret. */
interface Stash {
  subscription: Subscription;
  owned: Manifest[];
}

export async function stash(
  { client }: Run,
  { namespace, subscription: name, secret, owned }: StepOf<'stash'>,
): Promise<void> {
  const read = async (kind: Kind, objectName: string) =>
    (await client.find(kind, objectName, namespace)) as Manifest | undefined;
  const subscription = await client.find(Subscriptions, name, namespace);
  if (!subscription) throw new Error(t('Subscription {{name}} does not exist.', { name }));
  const objects = await Promise.all(owned.map(({ kind, object }) => read(kind, nameOf(object))));
  const spec = { ...subscription.spec, installPlanApproval: chosenApproval(subscription) };
  const saved = {
    subscription: asWritten({ ...subscription, spec }),
    owned: objects.filter((object) => object !== undefined).map(asWritten),
  };
  const object = {
    ...headerOf(Secrets, secret, namespace),
    data: { stash: toBase64(JSON.stringify(saved)) },
  };
  // While the old Subscription exists, what it says now counts.
  await create({ client }, { kind: Secrets, object, replace: true });
}

/** The stash is deleted only when all of it is back, so an absent one means that there is nothing left to do. */
async function readStash({ client }: Run, secret: string, namespace: string): Promise<Stash | undefined> {
  const encoded = (await client.find(Secrets, secret, namespace))?.data?.stash;
  return encoded === undefined ? undefined : (JSON.parse(fromBase64(encoded)) as Stash);
}

export async function resubscribe(
  run: Run,
  { namespace, subscription: name, secret, csv }: StepOf<'resubscribe'>,
): Promise<void> {
  const saved = (await readStash(run, secret, namespace))?.subscription;
  if (!saved) {
    if (await run.client.find(Subscriptions, name, namespace)) return;
    throw new Error(t('Secret {{secret}} does not exist; the step "settings" makes it.', { secret }));
  }
  const annotations = { ...saved.metadata.annotations, [GATE]: chosenApproval(saved) };
  const object = {
    ...headerOf(Subscriptions, name),
    metadata: { name, namespace, labels: saved.metadata.labels, annotations },
    spec: { ...saved.spec, startingCSV: csv, installPlanApproval: 'Manual' },
  };
  await subscribeHeld(run, object, ['name', 'source', 'sourceNamespace']);
}

// From a stale cache, OLM can run a plan once more after it has called it Complete.
const SECOND_RUN_MS = 8000;

/** The plan has put back the bundle's own content, over which goes what was there before. */
export async function restore(
  run: Run,
  { namespace, subscription: name, secret }: StepOf<'restore'>,
): Promise<void> {
  const { client } = run;
  const saved = await readStash(run, secret, namespace);
  const { kindOf } = liveLookup(client);
  const shipped = new Map<number, object | undefined>();
  let lastEdit = 0;
  await waitUntil(run, async () => {
    const { csv, plan } = subscribed(await readNamespace(run, namespace), namespace, name);
    if (plan?.status?.phase === 'Failed') throw new Hopeless(plan.status.message);
    if (!csv && !plan?.spec.approved)
      throw new Hopeless(t('Its plan is not approved; the step "approval" does that.'));
    if (!csv || (plan?.spec.approved && plan.status?.phase !== 'Complete'))
      return t('Waiting for OLM to run the plan.');
    for (const [index, { metadata, ...content }] of (saved?.owned ?? []).entries()) {
      const kind = await kindOf(content.apiVersion, content.kind);
      if (!kind?.namespaced) continue;
      const live = await client.find(kind, metadata.name, namespace);
      // After the first time, only what OLM has reset again is written: the operator may edit it too.
      if (shipped.has(index) && !(live && dequal(contentOf(live), shipped.get(index)))) continue;
      const marks = {
        labels: { ...live?.metadata.labels, ...metadata.labels },
        annotations: { ...live?.metadata.annotations, ...metadata.annotations },
      };
      const object = {
        ...live,
        ...content,
        metadata: {
          ownerReferences: [ownerReferenceTo(csv)],
          ...live?.metadata,
          ...marks,
          name: metadata.name,
          namespace,
        },
      };
      const written = await (live
        ? client.replace(kind, keepingAddresses(object, live as Manifest))
        : client.create(kind, object));
      const wasEdited = live && !dequal(contentOf(live), contentOf(written));
      shipped.set(index, wasEdited ? contentOf(live) : undefined);
      if (wasEdited) lastEdit = Date.now();
    }
    return Date.now() - lastEdit < SECOND_RUN_MS
      ? t('Checking that OLM leaves the edits in place.')
      : undefined;
  });
}

const contentOf = (object: KubeObject) => ({ ...object, metadata: undefined, status: undefined });

/** A new Service has new addresses, which cannot be changed. */
function keepingAddresses(object: Manifest, live: Manifest): Manifest {
  if (object.kind !== 'Service') return object;
  const { clusterIP, clusterIPs } = live.spec as Record<string, unknown>;
  return { ...object, spec: { ...(object.spec as object), clusterIP, clusterIPs } };
}
