import { headerOf, Secrets, type Kind } from '../../kube/kinds.ts';
import { nameOf, type Manifest } from '../../kube/objects.ts';
import { chosenApproval, GATE } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { fromBase64, toBase64 } from '../../text/base64.ts';
import { t } from '../../text/translate.ts';
import type { Run, StepOf } from '../plan.ts';
import { asWritten } from '../yaml.ts';
import { create } from './create.ts';
import { subscribeHeld } from './subscribe.ts';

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
export async function readStash(
  { client }: Run,
  secret: string,
  namespace: string,
): Promise<Stash | undefined> {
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
