import {
  conditionOf,
  containerStatusesOf,
  nameOf,
  type ContainerStatus,
  type Pod,
} from '../../kube/objects.ts';
import { t } from '../../text/translate.ts';
import { PATIENCE_SECONDS, secondsSince } from './check.ts';
import { gistOf, lastWords, logLines } from './log.ts';

// The kubelet's back-off tops out at five minutes, and resets after ten without a crash.
const CALM_SECONDS = 600;
const RESTARTS_THAT_MATTER = 3;
const STARTING = ['ContainerCreating', 'PodInitializing'];
// The kubelet and the runtime each repeat the image's name before they come to the reason.
const PULL_PREAMBLE = /^.*(pulling image|unpack image|resolve reference) "[^"]*":? ?/s;

export interface PodTrouble {
  cause: 'unschedulable' | 'image-pull' | 'out-of-memory' | 'crash-loop' | 'cannot-start' | 'not-ready';
  message: string;
  container?: ContainerStatus;
}

/** Undefined for a pod that runs, or is still on its way. One that OLM has given up on gets less time. */
export function troubleOf(pod: Pod, now: number, isOverdue = false): PodTrouble | undefined {
  const name = nameOf(pod);
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False' && scheduled.reason !== 'SchedulingGated') {
    return {
      cause: 'unschedulable',
      message: t('Pod {{name}} cannot be scheduled: {{message}}', { name, message: scheduled.message }),
    };
  }
  for (const container of containerStatusesOf(pod)) {
    const trouble = containerTrouble(container, now);
    if (trouble) return { ...trouble, container };
  }
  const ready = conditionOf(pod, 'Ready');
  const waited = secondsSince(ready?.lastTransitionTime ?? pod.metadata.creationTimestamp, now);
  if (ready?.status === 'True' || waited <= (isOverdue ? PATIENCE_SECONDS : CALM_SECONDS)) return undefined;
  return {
    cause: 'not-ready',
    message:
      waited > CALM_SECONDS
        ? t('Pod {{name}} has not been ready for over ten minutes.', { name })
        : t('Pod {{name}} is not ready, and OLM has timed out waiting for it.', { name }),
  };
}

export const lastExit = ({ state, lastState }: ContainerStatus) => state?.terminated ?? lastState?.terminated;

function containerTrouble(container: ContainerStatus, now: number): PodTrouble | undefined {
  const { name, image, state, restartCount } = container;
  const { reason, message = reason } = state?.waiting ?? {};
  if (reason?.includes('Image'))
    return {
      cause: 'image-pull',
      message: t('Image {{image}} cannot be pulled: {{message}}', {
        image,
        message: message?.replace(PULL_PREAMBLE, '').replace(`${image}: `, '') || reason,
      }),
    };
  const exit = lastExit(container);
  const crashedLately = exit && exit.exitCode !== 0 && secondsSince(exit.finishedAt, now) < CALM_SECONDS;
  if (reason === 'CrashLoopBackOff' || (crashedLately && restartCount >= RESTARTS_THAT_MATTER)) {
    return exit?.reason === 'OOMKilled'
      ? {
          cause: 'out-of-memory',
          message: t('Container {{name}} runs out of memory (restarts: {{restarts}}).', {
            name,
            restarts: restartCount,
          }),
        }
      : { cause: 'crash-loop', message: crashMessage(container, exit?.message ?? '') };
  }
  return reason && !STARTING.includes(reason)
    ? { cause: 'cannot-start', message: t('Container {{name}} cannot start: {{message}}', { name, message }) }
    : undefined;
}

export function crashMessage(container: ContainerStatus, log: string): string {
  return t('Container {{name}} keeps crashing (restarts: {{restarts}}): {{lastWords}}', {
    name: container.name,
    restarts: container.restartCount,
    lastWords:
      gistOf(lastWords(logLines(log))) ?? t('exit code {{code}}', { code: lastExit(container)?.exitCode }),
  });
}
