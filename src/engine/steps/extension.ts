import type { KubeClient } from '../../kube/client.ts';
import { Crds, kindDefinedBy } from '../../kube/kinds.ts';
import { nameOf, type Crd } from '../../kube/objects.ts';
import { ClusterExtensions, EXTENSION_LABEL } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { Moved } from '../errors.ts';
import type { StepOf } from '../plan.ts';
import type { Run } from '../run.ts';
import { expectNoObjects } from './remove.ts';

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
      throw new Moved(t('It has gained CRD {{name}} since it was shown.', { name: nameOf(crd) }));
    await expectNoObjects(client, crd, kindDefinedBy(crd));
  }
}
