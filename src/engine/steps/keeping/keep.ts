import type { KubeClient } from '../../../kube/client.ts';
import { headerOf } from '../../../kube/kinds.ts';
import { liveLookup } from '../../../kube/lookup.ts';
import { isSameJson } from '../../../kube/merge/sameJson.ts';
import { nameOf, type Manifest } from '../../../kube/objects.ts';
import { identityOf } from '../../../kube/snapshot.ts';
import { chosenApproval, GATE } from '../../../olm/gate.ts';
import { intentName, type PackageIn } from '../../../olm/intents.ts';
import { Csvs, Subscriptions } from '../../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../../olm/types.ts';
import { bundleOf } from '../../../review/load.ts';
import { textAt } from '../../../text/json.ts';
import { t } from '../../../text/translate.ts';
import { Hopeless, mayPass } from '../../errors.ts';
import { readSecret, writeSecret } from '../../intentSecret.ts';
import {
  annotated,
  copyOf,
  ownerlessNotice,
  OWNERS,
  ownersOf,
  recordedOwners,
  withoutRecords,
  withOwners,
} from '../../owners.ts';
import { uidOf, type Keeping, type Seen, type StepOf } from '../../plan.ts';
import type { Run } from '../../run.ts';
import { subscribeHeld } from '../subscribe.ts';

/** On an object that has been taken from its owners for a reinstall. Without it, none is given owners from a saved list. */
const DETACHED = 'operator-hub/detached';

/** What a reinstall carries over. Settings and Secrets may be in it, so it is kept in the intent's Secret. */
export interface Kept {
  subscription?: Manifest;
  owned: Manifest[];
  /** The CSV as its bundle has it. */
  shipped?: Manifest;
  /** Only the header of each, with its owners recorded. */
  detached?: Manifest[];
}

export async function readKept(client: KubeClient, target: PackageIn): Promise<Kept> {
  return { owned: [], ...((await readSecret(client, target)) as Partial<Kept> | undefined) };
}

/** A later copy of an object takes the place of an earlier one. */
const latestOf = (...copies: Manifest[]) => [
  ...new Map(copies.map((copy) => [identityOf(copy), copy])).values(),
];

/** Saves what will go, and takes what should stay from its owners. What has gone already stays as it was saved. */
export async function keep(run: Run, keeping: Keeping): Promise<void> {
  const { client } = run;
  const readAll = async (all: Seen[]) => {
    const found = await Promise.all(
      all.map(({ kind, object }) => client.find(kind, nameOf(object), object.metadata.namespace)),
    );
    return all.flatMap(({ kind, object }, index) => {
      const live = found[index];
      return live && uidOf(live) === uidOf(object) ? [{ kind, object: live }] : [];
    });
  };
  const [earlier, subscription, copied, detached] = await Promise.all([
    readKept(client, keeping),
    client.find(Subscriptions, keeping.subscription, keeping.namespace),
    readAll(keeping.copied),
    readAll(keeping.detached),
  ]);
  const copies = copied.map(({ object }) => copyOf(object));
  const attached = detached.filter(({ object }) => object.metadata.ownerReferences?.length);
  const kept: Kept = {
    subscription:
      subscription && uidOf(subscription) === keeping.subscriptionUid
        ? copyOf({
            ...subscription,
            spec: { ...subscription.spec, installPlanApproval: chosenApproval(subscription) },
          } as Subscription)
        : earlier.subscription,
    owned: latestOf(...earlier.owned, ...copies),
    shipped: await shippedCsv(client, keeping, earlier),
    detached: latestOf(
      ...(earlier.detached ?? []),
      ...attached.map(({ kind, object }) =>
        annotated(
          { ...headerOf(kind, nameOf(object), object.metadata.namespace) },
          { [OWNERS]: JSON.stringify(ownersOf(object)) },
        ),
      ),
    ),
  };
  if (keeping.subscriptionUid && !kept.subscription)
    throw new Hopeless(
      t('Subscription {{name}} has been deleted meanwhile.', { name: keeping.subscription }),
    );
  if (!isSameJson(kept, earlier)) await writeSecret(client, keeping, kept);
  for (const copy of copies) run.copies.add(JSON.stringify(copy));
  for (const { kind, object } of attached) {
    const metadata = { uid: uidOf(object), ownerReferences: null, labels: { [DETACHED]: 'true' } };
    await client.patch(kind, object, { metadata });
  }
}

async function shippedCsv(
  client: KubeClient,
  { plan, copied }: Keeping,
  { shipped }: Kept,
): Promise<Manifest | undefined> {
  const name = copied.find(({ kind }) => kind.kind === Csvs.kind)?.object.metadata.name;
  if (!name || !plan || shipped?.metadata.name === name) return shipped;
  return (await shippedBy(client, plan, name)).find(({ kind }) => kind === Csvs.kind);
}

/** The manifests of a CSV's bundle. None where OLM no longer keeps them, or the user may not read them. */
export const shippedBy = (client: KubeClient, plan: InstallPlan, csvName: string): Promise<Manifest[]> =>
  bundleOf(liveLookup(client), plan, csvName).catch((error: unknown) => {
    if (mayPass(error)) throw error;
    return [];
  });

/** Gives each detached object those of its owners that exist. Returns a notice for each that still lacks one. */
export async function reattach(
  run: Run,
  watched: KubeClient,
  { detached = [] }: Kept,
  isLastTry = true,
): Promise<string[]> {
  const lookup = liveLookup(watched);
  const notices: string[] = [];
  for (const header of detached) {
    const kind = await lookup.kindOf(header.apiVersion, header.kind);
    const live = kind && (await run.client.find(kind, nameOf(header), header.metadata.namespace));
    if (!kind || !live?.metadata.labels?.[DETACHED]) continue;
    const { references, missing } = await withOwners(lookup, live, recordedOwners(header));
    if (missing.length > 0) notices.push(ownerlessNotice(live, missing));
    if (missing.length > 0 && !isLastTry) continue;
    const { resourceVersion } = live.metadata;
    await run.client.patch(kind, live, {
      metadata: { resourceVersion, ownerReferences: references, labels: { [DETACHED]: null } },
    });
  }
  return notices;
}

export async function resubscribe(run: Run, step: StepOf<'resubscribe'>): Promise<void> {
  const { namespace, packageName, subscription: name, csv } = step;
  const { client } = run;
  const saved = (await readKept(client, step)).subscription;
  if (!saved) {
    // The Secret is deleted only when all of it is back.
    if (await client.find(Subscriptions, name, namespace)) return;
    throw new Hopeless(
      t('Secret {{secret}} does not exist; the step "settings" makes it.', {
        secret: intentName(packageName),
      }),
    );
  }
  const header = headerOf(Subscriptions, name, namespace);
  const { references } = await withOwners(liveLookup(client), header, recordedOwners(saved));
  const { labels, annotations } = withoutRecords(saved).metadata;
  const approval = textAt(saved, 'spec', 'installPlanApproval') === 'Manual' ? 'Manual' : 'Automatic';
  const object = {
    ...header,
    metadata: {
      name,
      namespace,
      labels,
      annotations: { ...annotations, [GATE]: approval },
      ownerReferences: references,
    },
    spec: { ...(saved.spec as object), name: packageName, startingCSV: csv, installPlanApproval: 'Manual' },
  };
  await subscribeHeld(run, object, ['name', 'source', 'sourceNamespace']);
}
