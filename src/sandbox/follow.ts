import type { KubeClient } from '../kube/client';
import type { KubeObject } from '../kube/objects';
import type { Query } from '../kube/query';
import { watchOver } from '../kube/watch';

/** Calls back for each object that is listed, changed or deleted, until the signal aborts. */
export function follow<T extends KubeObject>(
  client: KubeClient,
  query: Query<T>,
  signal: AbortSignal,
  onObject: (object: T, deleted: boolean) => void,
): void {
  signal.throwIfAborted();
  const stop = watchOver(client)(query, (event) => {
    if (event.type === 'failed') return;
    for (const object of event.type === 'listed' ? event.objects : [event.object]) {
      onObject(object as T, event.type === 'deleted');
    }
  });
  signal.addEventListener('abort', stop);
}
