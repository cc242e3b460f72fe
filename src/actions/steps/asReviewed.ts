import type { KubeClient } from '../../kube/client.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { hasCode } from '../../kube/transport.ts';
import { objectId } from '../../review/evidence.ts';
import { contains } from '../../review/overwrites.ts';
import { fieldOf } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import type { Doomed } from '../plan.ts';

// Controllers write statuses all the time, each of which is a new resourceVersion.
const ATTEMPTS = 8;

/** Whether what people write in it is as it was. Kubernetes counts changes to a spec in `generation`. */
function isAsReviewed(reviewed: KubeObject, live: KubeObject): boolean {
  if (!reviewed.metadata.uid || live.metadata.deletionTimestamp) return true;
  if (reviewed.metadata.generation !== undefined)
    return reviewed.metadata.generation === live.metadata.generation;
  return ['spec', 'data'].every(
    (part) => fieldOf(reviewed, part) === undefined || contains(fieldOf(live, part), fieldOf(reviewed, part)),
  );
}

/**
 * Writes to the very object that the user reviewed: `write` gets it as it is now, to name its UID and
 * resourceVersion. False if it has gone, or its name has passed to another. One that was edited since is an error.
 */
export async function asReviewed(
  client: KubeClient,
  { kind, object }: Doomed,
  write: (live: KubeObject) => Promise<unknown>,
  isDone?: (live: KubeObject) => boolean,
): Promise<boolean> {
  const { name, namespace, uid } = object.metadata;
  for (let attempt = 1; ; attempt++) {
    const live = await client.find(kind, name, namespace);
    if (!live || live.metadata.uid !== (uid ?? live.metadata.uid)) return false;
    if (!isAsReviewed(object, live)) {
      if (isDone?.(live)) return true;
      throw new Error(
        t('{{object}} has been edited since it was shown. Review it again.', { object: objectId(object) }),
      );
    }
    try {
      await write(live);
      return true;
    } catch (error) {
      if (!hasCode(error, 409) || attempt === ATTEMPTS) throw error;
    }
  }
}
