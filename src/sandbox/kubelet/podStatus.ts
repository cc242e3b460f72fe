import { createHash } from 'node:crypto';
import type { Container, ContainerStatus, Pod } from '../../kube/objects.ts';

/** On a pod, `image-pull` or `crash-loop`. OLM copies a CSV's annotations to its pods. */
export const SIMULATE = 'operator-hub.example.com/simulate';

export type Outcome = 'running' | 'completed' | 'image-pull' | 'crash-loop';

export function outcomeOf(pod: Pod): Outcome {
  const asked = pod.metadata.annotations?.[SIMULATE];
  if (asked === 'image-pull' || asked === 'crash-loop') return asked;
  return (pod.spec.restartPolicy ?? 'Always') === 'Always' ? 'running' : 'completed';
}

export const timestamp = (): string => new Date().toISOString().replace(/\.\d+/, '');

function containerStatus({ name, image = '' }: Container, outcome: Outcome): ContainerStatus {
  const digest = createHash('sha256').update(image).digest('hex');
  const imageID = image.includes('@') ? image : `${image.replace(/:[^:/]*$/, '')}@sha256:${digest}`;
  const status = { name, image, imageID, ready: false, restartCount: 0 };
  switch (outcome) {
    case 'running':
      return { ...status, ready: true, state: { running: { startedAt: timestamp() } } };
    case 'completed':
      return {
        ...status,
        state: { terminated: { exitCode: 0, reason: 'Completed', finishedAt: timestamp() } },
      };
    case 'image-pull':
      return {
        ...status,
        imageID: '',
        state: {
          waiting: { reason: 'ImagePullBackOff', message: `Back-off pulling image "${image}": not found` },
        },
      };
    case 'crash-loop':
      return {
        ...status,
        restartCount: 5,
        state: {
          waiting: { reason: 'CrashLoopBackOff', message: `back-off restarting failed container=${name}` },
        },
        lastState: {
          terminated: {
            exitCode: 1,
            reason: 'Error',
            message: 'fatal: FEED_URL is not set',
            finishedAt: timestamp(),
          },
        },
      };
  }
}

export function podStatus(pod: Pod, outcome: Outcome): Pod['status'] {
  const condition = (type: string, holds: boolean) => ({
    type,
    status: holds ? 'True' : 'False',
    lastTransitionTime: timestamp(),
  });
  return {
    ...pod.status,
    phase: { running: 'Running', completed: 'Succeeded', 'image-pull': 'Pending', 'crash-loop': 'Running' }[
      outcome
    ],
    conditions: [
      ...['PodScheduled', 'Initialized'].map((type) => condition(type, true)),
      ...['ContainersReady', 'Ready'].map((type) => condition(type, outcome === 'running')),
    ],
    initContainerStatuses: pod.spec.initContainers?.map((container) =>
      containerStatus(container, 'completed'),
    ),
    containerStatuses: pod.spec.containers.map((container) => containerStatus(container, outcome)),
  };
}
