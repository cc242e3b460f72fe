import type { KubeClient } from '../kube/client.ts';
import type { KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { watchOver } from '../kube/watch.ts';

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
