import { Crds, Namespaces } from '../../../src/kube/kinds.ts';
import { namespaceOf, type Manifest } from '../../../src/kube/objects.ts';
import { typeOf, type Store } from './store.ts';
import { remove } from './writes.ts';

export const COLLECTOR = 'garbage collector';

function contentsOf(container: Manifest, objects: Manifest[]): Manifest[] {
  const { kind, metadata, spec } = container;
  return kind === Namespaces.kind
    ? objects.filter((object) => namespaceOf(object) === metadata.name)
    : objects.filter((object) => typeOf(object) === `${spec.names.kind}.${spec.group}`);
}

/** One round: what has lost every owner goes, and so does what is in a deleted namespace or CRD. */
export function collectGarbage(store: Store): void {
  const writer = { store, actor: COLLECTOR };
  const objects = store.all();
  const byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
  const served = new Map(store.resources().map((resource) => [typeOf(resource), resource]));
  const existed = (uid: string) => store.journal.some(({ before }) => before?.metadata.uid === uid);
  for (const object of objects) {
    const { ownerReferences, namespace } = object.metadata;
    // An owner of a kind that was never served, or cannot own this object, is never found to be absent.
    const unresolvable = ownerReferences?.some((reference) => {
      const resource = served.get(typeOf(reference));
      return resource ? resource.namespaced && !namespace : !existed(reference.uid);
    });
    const solid = ownerReferences?.filter(({ uid }) => {
      const owner = byUid.get(uid);
      return owner && [undefined, namespace].includes(owner.metadata.namespace);
    });
    if (!solid || solid.length === ownerReferences.length || unresolvable) continue;
    if (solid.length === 0) remove(writer, object);
    else
      store.commit(COLLECTOR, object, {
        ...object,
        metadata: { ...object.metadata, ownerReferences: solid },
      });
  }
  for (const container of [...store.list(Namespaces), ...store.list(Crds)]) {
    if (!container.metadata.deletionTimestamp) continue;
    const contents = contentsOf(container, store.all());
    for (const object of contents) remove(writer, object);
    if (contents.length === 0 && !container.metadata.finalizers)
      store.commit(COLLECTOR, container, undefined);
  }
}
