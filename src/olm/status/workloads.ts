import { Deployments, Pods } from '../../kube/kinds';
import {
  conditionOf,
  nameOf,
  trueCondition,
  type ContainerStatus,
  type Deployment,
  type Pod,
} from '../../kube/objects';
import type { Snapshot } from '../../kube/snapshot';
import { t } from '../../text/translate';
import { deploymentsOf } from '../csv';
import { podsOf, type Operator } from '../operators';
import { secondsSince, verdict, type Check, type Verdict } from './check';

// The kubelet's back-off tops out at five minutes, and resets after ten without a crash.
const CALM_SECONDS = 600;
const RESTARTS_THAT_MATTER = 3;
const STARTING = ['ContainerCreating', 'PodInitializing'];

/** Each Deployment's pods, then the Deployment: a pod's trouble is the cause of its Deployment's. */
export function checkWorkloads({ csv, namespace }: Operator, snapshot: Snapshot): Check[] {
  if (!csv) return [];
  return deploymentsOf(csv).flatMap(({ name }) => {
    const deployment = snapshot.get(Deployments, name, namespace);
    const kind = Deployments.kind;
    if (deployment)
      return [...checkPods(deployment, namespace, snapshot), { kind, name, ...judgeDeployment(deployment) }];
    const result = snapshot.sees(Deployments, namespace)
      ? verdict(
          csv.status?.phase === 'Succeeded' ? 'failed' : 'progressing',
          t('Deployment {{name}} does not exist.', { name }),
        )
      : verdict('unknown', t('Deployment {{name}} could not be read.', { name }));
    return [{ kind, name, ...result }];
  });
}

function judgeDeployment(deployment: Deployment): Verdict {
  const name = nameOf(deployment);
  const wanted = deployment.spec.replicas ?? 1;
  const {
    availableReplicas: available = 0,
    updatedReplicas = 0,
    observedGeneration = 0,
  } = deployment.status ?? {};
  const progress = conditionOf(deployment, 'Progressing');
  const failure =
    trueCondition(deployment, 'ReplicaFailure') ?? (progress?.status === 'False' ? progress : undefined);
  if (failure)
    return verdict(
      'failed',
      t('Deployment {{name}} is stuck: {{message}}', { name, message: failure.message }),
    );
  if (wanted === 0) return verdict('warning', t('Deployment {{name}} is scaled to zero.', { name }));
  const rolledOut = observedGeneration >= (deployment.metadata.generation ?? 0) && updatedReplicas >= wanted;
  return verdict(
    rolledOut && available >= wanted ? 'ready' : 'progressing',
    rolledOut
      ? t('Deployment {{name}} has {{available}} of {{wanted}} replicas available.', {
          name,
          available,
          wanted,
        })
      : t('Deployment {{name}} is rolling out.', { name }),
  );
}

function checkPods(deployment: Deployment, namespace: string, snapshot: Snapshot): Check[] {
  const kind = Pods.kind;
  const name = nameOf(deployment);
  if (!snapshot.sees(Pods, namespace)) {
    return [{ kind, name, ...verdict('unknown', t('The pods of {{name}} could not be read.', { name })) }];
  }
  // Evicted and terminating pods linger after their replacements run.
  const pods = podsOf(snapshot, deployment).filter(
    ({ metadata, status }) =>
      !metadata.deletionTimestamp && !['Failed', 'Succeeded'].includes(status?.phase ?? ''),
  );
  if (pods.length === 0)
    return [{ kind, name, ...verdict('progressing', t('Deployment {{name}} has no pod.', { name })) }];
  return pods.map((pod) => ({ kind, name: nameOf(pod), ...judgePod(pod, snapshot.now) }));
}

function judgePod(pod: Pod, now: number): Verdict {
  const name = nameOf(pod);
  const scheduled = conditionOf(pod, 'PodScheduled');
  if (scheduled?.status === 'False') {
    return verdict(
      'failed',
      t('Pod {{name}} cannot be scheduled: {{message}}', { name, message: scheduled.message }),
    );
  }
  const trouble = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])]
    .map((container) => containerTrouble(container, now))
    .find(Boolean);
  if (trouble) return verdict('failed', trouble);
  if (trueCondition(pod, 'Ready')) return verdict('ready', t('Running and ready.'));
  return secondsSince(conditionOf(pod, 'Ready')?.lastTransitionTime ?? pod.metadata.creationTimestamp, now) >
    CALM_SECONDS
    ? verdict('failed', t('Pod {{name}} has not been ready for over ten minutes.', { name }))
    : verdict('progressing', t('Pod {{name}} is not ready yet.', { name }));
}

function containerTrouble({ name, image, state, lastState, restartCount }: ContainerStatus, now: number) {
  const { reason, message } = state?.waiting ?? {};
  if (reason?.includes('Image'))
    return t('Image {{image}} cannot be pulled: {{message}}', { image, message: message ?? reason });
  const exit = state?.terminated ?? lastState?.terminated;
  const crashedLately = exit && exit.exitCode !== 0 && secondsSince(exit.finishedAt, now) < CALM_SECONDS;
  if (reason === 'CrashLoopBackOff' || (crashedLately && restartCount >= RESTARTS_THAT_MATTER)) {
    const values = { name, restarts: restartCount };
    if (exit?.reason === 'OOMKilled')
      return t('Container {{name}} runs out of memory (restarts: {{restarts}}).', values);
    const lastWords =
      exit?.message?.trim().split('\n').at(-1) ?? t('exit code {{code}}', { code: exit?.exitCode });
    return t('Container {{name}} keeps crashing (restarts: {{restarts}}): {{lastWords}}', {
      ...values,
      lastWords,
    });
  }
  return reason && !STARTING.includes(reason)
    ? t('Container {{name}} cannot start: {{message}}', { name, message: message ?? reason })
    : undefined;
}
