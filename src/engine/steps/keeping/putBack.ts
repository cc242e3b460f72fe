import type { KubeClient } from '../../../kube/client.ts';
import { ConfigMaps, Secrets, ServiceAccounts, Services } from '../../../kube/kinds.ts';
import { liveLookup, type Lookup } from '../../../kube/lookup.ts';
import { mergeKeepingMine, mergeThreeWay } from '../../../kube/merge/merge.ts';
import { isSameJson } from '../../../kube/merge/sameJson.ts';
import {
  conditionOf,
  contentOf,
  nameOf,
  namespaceOf,
  ownerReferenceTo,
  type Manifest,
  type ObjectMeta,
} from '../../../kube/objects.ts';
import { kindKey } from '../../../kube/snapshot.ts';
import { readHealth } from '../../../observer/examine.ts';
import { readNamespace } from '../../../observer/readNamespace.ts';
import { asWritten } from '../../../olm/asWritten.ts';
import { newestPlan } from '../../../olm/classic/plans.ts';
import { isPlanRunning } from '../../../olm/classic/status/installPlan.ts';
import { Csvs } from '../../../olm/kinds.ts';
import type { Csv, InstallPlan } from '../../../olm/types.ts';
import { stop } from '../../../review/concern.ts';
import { objectId } from '../../../review/evidence.ts';
import { entriesOf, hasContent } from '../../../review/overwrites.ts';
import { textAt } from '../../../text/json.ts';
import { listOf, t } from '../../../text/translate.ts';
import { Hopeless } from '../../errors.ts';
import { recordedOwners, withoutRecords, withOwners } from '../../owners.ts';
import { uidOf, type StepOf } from '../../plan.ts';
import { lastingFor, waitUntil, type Run } from '../../run.ts';
import { TIMINGS } from '../../timings.ts';
import { plansOfCsvs, subscribed } from '../subscribed.ts';
import { readKept, reattach, shippedBy, type Kept } from './keep.ts';

// Whoever can forge the Secret in which these are saved can already write them, or act as them.
const GRANT_NOTHING = [ConfigMaps, Secrets, ServiceAccounts, Services].map(kindKey);

/** The plan has written the bundle's own content, over which goes what was there before. */
export async function putBack(run: Run, step: StepOf<'put-back'>): Promise<void> {
  const { namespace, subscription: name, edits } = step;
  const kept: Kept = edits ? { owned: edits } : await readKept(run.client, step);
  const trusted = new Set(kept.owned.filter((copy) => edits ?? run.copies.has(JSON.stringify(copy))));
  const notices = new Set<string>();
  /** For each object that is back: the bundle's content that it replaced, if that differed. */
  const replaced = new Map<Manifest, object | undefined>();
  const isStuck = lastingFor(TIMINGS.lastingFailure);
  let hasStayed: ReturnType<typeof lastingFor> | undefined;

  let bundle: Manifest[] | undefined;

  /** Returns whether an edit had to be made again. */
  async function restore(lookup: Lookup, copy: Manifest, csv: Csv, shipped?: Manifest): Promise<boolean> {
    const kind = await lookup.kindOf(copy.apiVersion, copy.kind);
    if (!kind?.namespaced || (copy.kind === Csvs.kind && nameOf(copy) !== nameOf(csv))) return false;
    const live = (await lookup.find(kind, nameOf(copy), namespace)) as Manifest | undefined;
    // After the first time, only what OLM has reset again is written: the operator may edit it too.
    const isReset =
      live && (shipped ? hasContent(live, shipped) : isSameJson(contentOf(live), replaced.get(copy)));
    if (replaced.has(copy) && !isReset) return false;
    const { content, overwritten } = withLaterEntries(copy, live, shipped);
    const next =
      live && copy.kind === Csvs.kind ? editedCsv(live, copy, kept.shipped) : laidOver(live, content, csv);
    const owners = recordedOwners(copy).filter((owner) => owner.kind !== Csvs.kind);
    const { references } = await withOwners(lookup, next, owners);
    if (references.length > 0) next.metadata.ownerReferences = references;
    if (isSameJson(next, live)) {
      replaced.set(copy, undefined);
      return false;
    }
    if (!trusted.has(copy) && !(await mayTrust(run, copy, live, csv))) {
      notices.add(
        t('{{object}} was not put back, since it is not part of this operator.', { object: objectId(copy) }),
      );
      replaced.set(copy, undefined);
      return false;
    }
    trusted.add(copy);
    const written = await (live ? run.client.replace(kind, next) : run.client.create(kind, next));
    if (overwritten.length > 0)
      notices.add(
        t('In {{object}}, {{keys}} had been changed since OLM wrote it anew. The earlier value is back.', {
          object: objectId(copy),
          keys: listOf(overwritten),
        }),
      );
    const wasEdited = live !== undefined && !isSameJson(contentOf(live), contentOf(written));
    replaced.set(copy, wasEdited ? contentOf(live) : undefined);
    return wasEdited;
  }

  await waitUntil(run, async (client, again) => {
    const { csv, plan } = await plannedCsv(client, namespace, name);
    if (!csv) return t('Waiting for OLM to run the plan.');
    // A second run of the plan takes as long as the first.
    hasStayed ??= lastingFor(TIMINGS.secondRun + durationOf(plan));
    bundle ??= plan && kept.owned.some(holdsEntries) ? await shippedBy(run.client, plan, nameOf(csv)) : [];
    const shipped = new Map(bundle.filter(holdsEntries).map((manifest) => [objectId(manifest), manifest]));
    const lookup = liveLookup(client);
    for (const copy of kept.owned)
      if (await restore(lookup, copy, csv, shipped.get(objectId(copy)))) hasStayed(false, again);
    const isGuarding = [...replaced.values()].some(Boolean) && !hasStayed(true, again);
    // OLM has made the Deployments by the time that it waits for them.
    const isLastTry =
      ['Installing', 'Succeeded', 'Failed'].includes(csv.status?.phase ?? '') || isStuck(true, again);
    const ownerless = await reattach(run, client, kept, isLastTry);
    if (ownerless.length > 0 && !isLastTry) return t('Waiting for OLM to create the Deployments.');
    for (const notice of ownerless) notices.add(notice);
    return isGuarding ? t('Checking that OLM leaves the edits in place.') : undefined;
  });
  for (const message of notices) run.emit({ type: 'notice', message });
}

/** A copy from an earlier run may be forged. It can only be the operator's own, and a person must agree to rights or code. */
async function mayTrust(run: Run, copy: Manifest, live: Manifest | undefined, csv: Csv): Promise<boolean> {
  if (!live) return copy.apiVersion === 'v1' && [ConfigMaps.kind, Secrets.kind].includes(copy.kind);
  if (uidOf(live) !== uidOf(csv) && !live.metadata.ownerReferences?.some(({ uid }) => uid === uidOf(csv)))
    return false;
  if (GRANT_NOTHING.includes(kindKey(copy))) return true;
  const message = t(
    'An earlier run saved an edited {{object}} in a Secret, which anyone who may write Secrets in {{namespace}} could have changed since. It can grant rights or run code.',
    { object: objectId(copy), namespace: namespaceOf(csv) },
  );
  if (await run.decide({ concerns: [stop('kept-objects', message)] })) return true;
  throw new Hopeless(t('The edits to {{object}} were not agreed to.', { object: objectId(copy) }));
}

/** Without a CSV until its plan has run to the end. */
async function plannedCsv(client: KubeClient, namespace: string, name: string) {
  const snapshot = await readNamespace(client, namespace);
  const operator = subscribed(snapshot, namespace, name);
  const { csv } = operator;
  const plan = newestPlan(plansOfCsvs(snapshot, operator)) ?? operator.plan;
  if (plan?.status?.phase === 'Failed')
    throw new Hopeless((await readHealth(client, { namespace, name }))?.message);
  if (!csv && !plan?.spec.approved)
    throw new Hopeless(t('Its plan is not approved; the step "approval" does that.'));
  return { plan, csv: isPlanRunning(plan) ? undefined : csv };
}

function durationOf(plan: InstallPlan | undefined): number {
  const ended = plan && conditionOf(plan, 'Installed')?.lastTransitionTime;
  return Math.min(Date.parse(ended ?? '') - Date.parse(plan?.status?.startTime ?? '') || 0, TIMINGS.cure);
}

const holdsEntries = (object: Manifest) => [ConfigMaps, Secrets].map(kindKey).includes(kindKey(object));

/**
 * The copy, with the entries that someone has set since OLM wrote the object. Where both differ from the bundle the
 * copy's stays, since an operator that starts on the bundle's defaults may make up a new password.
 */
function withLaterEntries(copy: Manifest, live: Manifest | undefined, shipped: Manifest | undefined) {
  if (!live || !shipped) return { content: copy, overwritten: [] };
  const versions = [entriesOf(shipped), entriesOf(copy), entriesOf(live)] as const;
  const entries = Object.entries(mergeKeepingMine(...versions)).map(
    ([part, map]) => [part, Object.keys(map).length > 0 ? map : undefined] as const,
  );
  return {
    content: { ...copy, ...Object.fromEntries(entries) },
    overwritten: mergeThreeWay(...versions).clashes.map(({ path }) => path),
  };
}

const isOlms = (key: string) =>
  /^(olm\.|operatorframework\.io\/properties$)/.test(key) && key !== 'olm.skipRange';

/** The live object's labels and annotations that others set, and the copy's own. */
function marksOf(live: Manifest | undefined, own: Pick<ObjectMeta, 'labels' | 'annotations'>) {
  const written = live && asWritten(live).metadata;
  const joined = (part: 'labels' | 'annotations') => {
    const others = Object.entries(live?.metadata[part] ?? {}).filter(
      ([key]) => isOlms(key) || !(key in (written?.[part] ?? {})),
    );
    const all = [...Object.entries(own[part] ?? {}).filter(([key]) => !isOlms(key)), ...others];
    return all.length > 0 ? Object.fromEntries(all) : undefined;
  };
  return { labels: joined('labels'), annotations: joined('annotations') };
}

/** The copy's content whole, so that what was emptied stays empty. */
function laidOver(live: Manifest | undefined, copy: Manifest, csv: Csv): Manifest {
  const { metadata, ...content } = withoutRecords(copy);
  const object = {
    ...content,
    status: live?.status,
    metadata: {
      ownerReferences: [ownerReferenceTo(csv)],
      ...live?.metadata,
      ...marksOf(live, metadata),
      name: metadata.name,
      namespace: namespaceOf(csv),
    },
  };
  if (object.kind !== Services.kind) return object;
  // A new Service has new addresses, which cannot be changed.
  const { clusterIP, clusterIPs } = (live?.spec ?? {}) as Record<string, unknown>;
  const isHeadless = textAt(content, 'spec', 'clusterIP') === 'None';
  return isHeadless ? object : { ...object, spec: { ...(content.spec as object), clusterIP, clusterIPs } };
}

/** Only what differs from the old bundle is an edit, since a catalog can rebuild a version. */
function editedCsv(live: Manifest, copy: Manifest, shipped = live): Manifest {
  const editable = (csv: Manifest) => ({
    ...marksOf(undefined, asWritten(withoutRecords(csv)).metadata),
    // OLM sets this by what it replaced at the time.
    spec: { ...(csv.spec as object), replaces: textAt(live, 'spec', 'replaces') },
  });
  const { spec, ...marks } = mergeKeepingMine(editable(shipped), editable(copy), editable(live));
  return { ...live, spec, metadata: { ...live.metadata, ...marksOf(live, marks) } };
}
