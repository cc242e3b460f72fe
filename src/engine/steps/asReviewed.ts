import type { KubeClient } from '../../kube/client.ts';
import { Crds } from '../../kube/kinds.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { contentOf, type KubeObject } from '../../kube/objects.ts';
import { hasCode } from '../../kube/transport.ts';
import { objectId } from '../../review/evidence.ts';
import { contains } from '../../review/overwrites.ts';
import { fieldOf } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { Moved } from '../errors.ts';
import type { Seen } from '../plan.ts';

// Controllers write statuses all the time, each of which is a new resourceVersion.
const ATTEMPTS = 8;

/** Whether what people write in it is as it was. A page may have seen only a part of it, or only its metadata. */
function isAsReviewed(reviewed: KubeObject, live: KubeObject): boolean {
  // OLM resets a CRD's conversion webhook when its CSV goes. What counts for a CRD is that it has no objects.
  if (!reviewed.metadata.uid || live.metadata.deletionTimestamp || live.kind === Crds.kind) return true;
  if (reviewed.metadata.generation === undefined)
    return ['spec', 'data'].every((part) => contains(fieldOf(live, part), fieldOf(reviewed, part)));
  return (
    reviewed.metadata.generation === live.metadata.generation ||
    isSameJson(contentOf(reviewed), contentOf(live))
  );
}

/**
 * Writes to the very object that the user reviewed: `write` gets it as it is now, to name its UID and
 * resourceVersion. False if it has gone, or its name has passed to another.
 */
export async function asReviewed(
  client: KubeClient,
  { kind, object }: Seen,
  write: (live: KubeObject) => Promise<unknown>,
  isDone?: (live: KubeObject) => boolean,
): Promise<boolean> {
  const { name, namespace, uid } = object.metadata;
  for (let attempt = 1; ; attempt++) {
    const live = await client.find(kind, name, namespace);
    if (!live || live.metadata.uid !== (uid ?? live.metadata.uid)) return false;
    if (isDone?.(live)) return true;
    if (!isAsReviewed(object, live)) throw changedSince(object);
    try {
      await write(live);
      return true;
    } catch (error) {
      if (!hasCode(error, 409) || attempt === ATTEMPTS) throw error;
    }
  }
}

export const changedSince = (object: KubeObject): Moved =>
  new Moved(t('{{object}} has changed since it was shown.', { object: objectId(object) }));
