import { dequal } from 'dequal';
import { Services } from '../../kube/kinds.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { nameOf, namespaceOf, ownerReferenceTo, type KubeObject, type Manifest } from '../../kube/objects.ts';
import { isPlanRunning } from '../../olm/status/installPlan.ts';
import type { Csv } from '../../olm/types.ts';
import { t } from '../../text/translate.ts';
import type { Run, StepOf } from '../plan.ts';
import { readNamespace, subscribed } from './gate.ts';
import { readStash } from './stash.ts';
import { Hopeless, waitUntil } from './waiting.ts';

// From a stale cache, OLM can run a plan once more after it has called it Complete.
const SECOND_RUN_MS = 8000;

/** The plan has put back the bundle's own content, over which goes what was there before. */
export async function restore(
  run: Run,
  { namespace, subscription: name, secret }: StepOf<'restore'>,
): Promise<void> {
  const { client } = run;
  const kept = (await readStash(run, secret, namespace))?.owned ?? [];
  const { kindOf } = liveLookup(client);
  /** For each object that is back: the bundle's content that it replaced, if that differed. */
  const replaced = new Map<Manifest, object | undefined>();
  let lastEdit = 0;

  await waitUntil(run, async () => {
    const csv = await plannedCsv(run, namespace, name);
    if (!csv) return t('Waiting for OLM to run the plan.');
    for (const object of kept) {
      const kind = await kindOf(object.apiVersion, object.kind);
      if (!kind?.namespaced) continue;
      const live = (await client.find(kind, nameOf(object), namespace)) as Manifest | undefined;
      const before = live && contentOf(live);
      // After the first time, only what OLM has reset again is written: the operator may edit it too.
      if (replaced.has(object) && !(before && dequal(before, replaced.get(object)))) continue;
      const next = laidOver(live, object, csv);
      const written = await (live ? client.replace(kind, next) : client.create(kind, next));
      const wasEdited = before && !dequal(before, contentOf(written));
      replaced.set(object, wasEdited ? before : undefined);
      if (wasEdited) lastEdit = Date.now();
    }
    return Date.now() - lastEdit < SECOND_RUN_MS
      ? t('Checking that OLM leaves the edits in place.')
      : undefined;
  });
}

/** Undefined until its plan has run to the end. */
async function plannedCsv(run: Run, namespace: string, name: string): Promise<Csv | undefined> {
  const { csv, plan } = subscribed(await readNamespace(run, namespace), namespace, name);
  if (plan?.status?.phase === 'Failed') throw new Hopeless(plan.status.message);
  if (!csv && !plan?.spec.approved)
    throw new Hopeless(t('Its plan is not approved; the step "approval" does that.'));
  return isPlanRunning(plan) ? undefined : csv;
}

const contentOf = (object: KubeObject) => ({ ...object, metadata: undefined, status: undefined });

function laidOver(live: Manifest | undefined, { metadata, ...content }: Manifest, csv: Csv): Manifest {
  const object = {
    ...live,
    ...content,
    metadata: {
      ownerReferences: [ownerReferenceTo(csv)],
      ...live?.metadata,
      labels: { ...live?.metadata.labels, ...metadata.labels },
      annotations: { ...live?.metadata.annotations, ...metadata.annotations },
      name: metadata.name,
      namespace: namespaceOf(csv),
    },
  };
  if (object.kind !== Services.kind || !live) return object;
  // A new Service has new addresses, which cannot be changed.
  const { clusterIP, clusterIPs } = live.spec as Record<string, unknown>;
  return { ...object, spec: { ...(content.spec as object), clusterIP, clusterIPs } };
}
