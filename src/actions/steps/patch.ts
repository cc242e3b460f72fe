import type { KubeObject } from '../../kube/objects.ts';
import { pause } from '../../kube/pause.ts';
import { hasCode, messageOf } from '../../kube/transport.ts';
import { contains } from '../../review/overwrites.ts';
import { t } from '../../text/translate.ts';
import type { Run, StepOf } from '../plan.ts';
import { asReviewed } from './asReviewed.ts';

export async function patch(
  { client, signal }: Run,
  { kind, object, patch: changes, afterMs = 0, ifUnchanged }: StepOf<'patch'>,
): Promise<void> {
  await pause(afterMs, signal);
  signal.throwIfAborted();
  const write = (resourceVersion?: string) =>
    client.patch(kind, object, {
      ...changes,
      metadata: { ...(changes as { metadata?: object }).metadata, uid: object.metadata.uid, resourceVersion },
    });
  if (ifUnchanged) {
    const isDone = (live: KubeObject) => live.metadata.uid === object.metadata.uid && contains(live, changes);
    if (!(await asReviewed(client, { kind, object }, (live) => write(live.metadata.resourceVersion), isDone)))
      throw new Error(t('It has been replaced since it was shown.'));
    return;
  }
  await write().catch((cause: unknown) => {
    const replaced = hasCode(cause, 409) || messageOf(cause).includes('metadata.uid');
    throw replaced ? new Error(t('It has been replaced since it was shown.'), { cause }) : cause;
  });
}
