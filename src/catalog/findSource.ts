import type { KubeClient } from '../kube/client.ts';
import { sourceNamed, type Source, type SourceName } from '../model/source.ts';
import { adapterOf, sourceOf } from '../olm/sourceAdapters.ts';

export async function findSource(client: KubeClient, spelt: SourceName): Promise<Source | undefined> {
  const id = sourceNamed(spelt);
  const object = await client.find(adapterOf(id).kind, id.name, id.namespace);
  return object && sourceOf(object);
}
