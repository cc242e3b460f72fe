import type { KubeClient } from '../../kube/client.ts';
import { Pods } from '../../kube/kinds.ts';
import { keyOf, type Pod } from '../../kube/objects.ts';
import { bundlesOf, type Catalog } from '../catalog/package.ts';
import { follow } from '../follow.ts';
import { WorkQueue } from '../workQueue.ts';
import { outcomeOf, podStatus } from './podStatus.ts';
import { unpack, unpackOrder } from './unpack.ts';

// Long enough to see a pod start.
const START_DELAY_MS = 400;

const isNew = (pod: Pod) =>
  pod.status?.phase === 'Pending' && !pod.status.conditions && !pod.metadata.deletionTimestamp;

/** Gives each new pod a status, once, so that a status set by hand stays. No container runs. */
export function startKubelet(
  client: KubeClient,
  catalog: Catalog,
  report: (line: string) => void,
  signal: AbortSignal,
): void {
  async function start(key: string): Promise<void> {
    const [namespace, name = ''] = key.split('/');
    const pod = await client.find(Pods, name, namespace);
    if (!pod || !isNew(pod)) return;
    const order = unpackOrder(pod);
    const bundle =
      order && [...catalog.values()].flatMap(bundlesOf).find(({ image }) => image === order.image);
    const pullable = bundle && !bundle.metadataOnly;
    if (pullable) await unpack(client, pod, order.configMap, bundle);
    await client.replace(
      Pods,
      { ...pod, status: podStatus(pod, order && !pullable ? 'image-pull' : outcomeOf(pod)) },
      'status',
    );
  }

  const queue = new WorkQueue(start, report, signal);
  follow(client, { kind: Pods }, signal, (pod) => {
    if (isNew(pod)) setTimeout(() => queue.add(keyOf(pod)), unpackOrder(pod) ? 0 : START_DELAY_MS).unref();
  });
}
