import type { Lookup } from '../kube/lookup.ts';
import type { KubeObject, Labels, Manifest, OwnerReference } from '../kube/objects.ts';
import { ignoring } from '../kube/transport.ts';
import { asWritten } from '../olm/asWritten.ts';
import { objectId } from '../review/evidence.ts';
import { jsonOrUndefined, listAt, textAt } from '../text/json.ts';
import { listOf, t } from '../text/translate.ts';
import { uidOf } from './plan.ts';

/** In a backup or a copy, an object's owners by name. Old UIDs would have it garbage-collected as soon as it is back. */
export const OWNERS = 'operator-hub/owners';

export type Owner = Omit<OwnerReference, 'uid'>;

export const ownersOf = ({ metadata }: KubeObject): Owner[] =>
  (metadata.ownerReferences ?? []).map(({ apiVersion, kind, name, controller, blockOwnerDeletion }) => ({
    apiVersion,
    kind,
    name,
    controller,
    blockOwnerDeletion,
  }));

export const annotated = (object: Manifest, annotations: Labels): Manifest => ({
  ...object,
  metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...annotations } },
});

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** As one would write it again, with its owners recorded. */
export function copyOf(object: KubeObject): Manifest {
  const [copy, owners] = [asWritten({ ...object }), ownersOf(object)];
  // Without this, the next `kubectl apply` could not tell which fields to remove.
  const applied = object.metadata.annotations?.[LAST_APPLIED];
  const records = {
    ...(applied && { [LAST_APPLIED]: applied }),
    ...(owners.length > 0 && { [OWNERS]: JSON.stringify(owners) }),
  };
  return Object.keys(records).length > 0 ? annotated(copy, records) : copy;
}

export const recordedOwners = ({ metadata }: KubeObject): Owner[] =>
  listAt(jsonOrUndefined(metadata.annotations?.[OWNERS])).filter((owner): owner is Owner =>
    ['apiVersion', 'kind', 'name'].every((field) => textAt(owner, field)),
  );

/** In a backup, on what OLM writes from the bundle: it is put back over that, once the plan has run. */
export const FROM_BUNDLE = 'operator-hub/from-bundle';

/** Without the annotations that only a copy has. */
export function withoutRecords(object: Manifest): Manifest {
  const own = Object.entries(object.metadata.annotations ?? {}).filter(
    ([key]) => key !== OWNERS && key !== FROM_BUNDLE,
  );
  return {
    ...object,
    metadata: { ...object.metadata, annotations: own.length > 0 ? Object.fromEntries(own) : undefined },
  };
}

async function findOwner(lookup: Lookup, { metadata }: KubeObject, owner: Owner) {
  const kind = await lookup.kindOf(owner.apiVersion, owner.kind);
  // Only an object in the same namespace can have a namespaced owner.
  return kind && (metadata.namespace ?? !kind.namespaced)
    ? lookup.find(kind, owner.name, metadata.namespace)
    : undefined;
}

/** Also true of one whose owners have all gone, and which the garbage collector has yet to reach. */
async function isGoing(lookup: Lookup, object: KubeObject, below: string[] = []): Promise<boolean> {
  const { deletionTimestamp, ownerReferences = [] } = object.metadata;
  if (deletionTimestamp) return true;
  if (below.includes(uidOf(object))) return false;
  for (const reference of ownerReferences) {
    const owner = await findOwner(lookup, object, reference).catch((error: unknown) => {
      ignoring(403)(error);
      return 'unread' as const;
    });
    if (owner === 'unread') return false;
    if (owner && uidOf(owner) === reference.uid && !(await isGoing(lookup, owner, [...below, uidOf(object)])))
      return false;
  }
  return ownerReferences.length > 0;
}

/** The object's references once it also has those of `owners` that exist now, and the owners that do not. */
export async function withOwners(lookup: Lookup, object: KubeObject, owners: Owner[]) {
  let references = object.metadata.ownerReferences ?? [];
  const missing: Owner[] = [];
  for (const owner of owners) {
    const live = await findOwner(lookup, object, owner).catch(ignoring(403));
    if (!live || (await isGoing(lookup, live))) missing.push(owner);
    else if (!references.some(({ uid }) => uid === uidOf(live))) {
      // The garbage collector may not have got to the reference to its predecessor yet.
      const others = references.filter(({ kind, name }) => kind !== owner.kind || name !== owner.name);
      // An object can have only one controller.
      const role = others.some(({ controller }) => controller) && { controller: false };
      references = [...others, { ...owner, uid: uidOf(live), ...role }];
    }
  }
  return { references, missing };
}

export const ownerlessNotice = (object: KubeObject, missing: Owner[]): string =>
  t('{{object}} is kept, but its former owner {{owners}} does not exist.', {
    object: objectId(object),
    owners: listOf(missing.map(({ kind, name }) => `${kind} ${name}`)),
  });
