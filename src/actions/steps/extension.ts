import type { KubeClient } from '../../kube/client.ts';
import { Crds, Deployments, kindDefinedBy } from '../../kube/kinds.ts';
import { nameOf, type Crd } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import { Snapshot } from '../../kube/snapshot.ts';
import { podQueries } from '../../olm/operators.ts';
import { extensionsIn, type CheckedExtension } from '../../olm/v1/extensions.ts';
import { ClusterExtensions, EXTENSION_LABEL } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import type { Run, StepOf } from '../plan.ts';
import { expectNoObjects } from './remove.ts';
import { failureTimer, Hopeless, waitUntil } from './waiting.ts';

export async function readExtension(client: KubeClient, name: string): Promise<CheckedExtension | undefined> {
  const extension = await client.find(ClusterExtensions, name);
  if (!extension) return undefined;
  const { namespace } = extension.spec;
  const labelSelector = `${EXTENSION_LABEL}=${name}`;
  const base = await readSnapshot(
    client,
    [{ kind: Deployments, namespace, labelSelector }],
    {},
    new Snapshot([{ kind: ClusterExtensions, objects: [extension] }]),
  );
  return extensionsIn(await readSnapshot(client, podQueries(base, namespace), {}, base))[0];
}

export async function awaitExtension(
  run: Run,
  { extension: name }: StepOf<'await-extension'>,
): Promise<void> {
  const giveUpOn = failureTimer();
  await waitUntil(run, async () => {
    const { state, message } = (await readExtension(run.client, name))?.status ?? {};
    if (!state) throw new Hopeless(t('It has been deleted.'));
    giveUpOn(['failed', 'warning', 'unknown'].includes(state) ? message : undefined);
    return state === 'ready' ? undefined : message;
  });
}

/** By label, and by owner for what an older OLM v1 did not label. */
export async function crdsOfExtension(client: KubeClient, name: string): Promise<Crd[]> {
  const isOwn = ({ metadata }: Crd) =>
    metadata.labels?.[EXTENSION_LABEL] === name ||
    metadata.ownerReferences?.some((owner) => owner.kind === ClusterExtensions.kind && owner.name === name);
  const own = (await client.list({ kind: Crds, view: 'metadata' })).filter(isOwn);
  return (await Promise.all(own.map((crd) => client.find(Crds, nameOf(crd))))).filter(
    (crd) => crd !== undefined,
  );
}

export async function expectEmpty(
  { client }: Run,
  { extension, crds: reviewed }: StepOf<'expect-empty'>,
): Promise<void> {
  for (const crd of await crdsOfExtension(client, extension)) {
    if (!reviewed.includes(nameOf(crd)))
      throw new Error(t('It has gained CRD {{name}} since it was shown.', { name: nameOf(crd) }));
    await expectNoObjects(client, crd, kindDefinedBy(crd));
  }
}
