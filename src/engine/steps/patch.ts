import { isSameJson } from '../../kube/merge/sameJson.ts';
import type { KubeObject } from '../../kube/objects.ts';
import { pause } from '../../kube/pause.ts';
import { objectId } from '../../review/evidence.ts';
import { contains } from '../../review/overwrites.ts';
import { isMap } from '../../text/exactJson.ts';
import { fieldOf } from '../../text/json.ts';
import { t } from '../../text/translate.ts';
import { Hopeless } from '../errors.ts';
import type { StepOf } from '../plan.ts';
import type { Run } from '../run.ts';
import { asReviewed, changedSince } from './asReviewed.ts';

function hasPatch(live: unknown, patch: unknown): boolean {
  if (!isMap(patch)) return isSameJson(live, patch ?? undefined);
  return Object.entries(patch).every(
    ([key, value]) => value === undefined || hasPatch(fieldOf(live, key), value),
  );
}

/** Patches an object only while it is as the user saw it, since the patch was worked out from that. */
export async function patch(
  { client, signal }: Run,
  { kind, object, patch: changes, afterMs = 0 }: StepOf<'patch'>,
): Promise<void> {
  await pause(afterMs, signal);
  async function write(live: KubeObject): Promise<void> {
    const { uid, resourceVersion, finalizers } = live.metadata;
    // A merge patch replaces a list whole.
    if (
      fieldOf(changes, 'metadata', 'finalizers') !== undefined &&
      !isSameJson(finalizers, object.metadata.finalizers)
    )
      throw changedSince(object);
    const metadata = { ...(changes as { metadata?: object }).metadata, uid, resourceVersion };
    const written = await client.patch(kind, object, { ...changes, metadata });
    // An admission webhook can undo a change, and a CRD can drop a field, without a word.
    const isDropped = written.metadata.resourceVersion === resourceVersion && !contains(written, changes);
    if (isDropped)
      throw new Hopeless(
        t('The cluster accepted the change to {{object}}, but did not keep it.', {
          object: objectId(object),
        }),
      );
  }
  if (!(await asReviewed(client, { kind, object }, write, (live) => hasPatch(live, changes))))
    throw changedSince(object);
}
