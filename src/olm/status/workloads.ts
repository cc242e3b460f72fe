import { Deployments, Pods } from '../../kube/kinds.ts';
import {
  conditionOf,
  nameOf,
  namespaceOf,
  trueCondition,
  type Deployment,
  type Pod,
} from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { verdict, type Check, type Verdict } from '../../model/state.ts';
import { t } from '../../text/translate.ts';
import { deploymentsOf } from '../classic/csv.ts';
import { podsOf, type Operator } from '../classic/operators.ts';
import { troubleOf } from './podTrouble.ts';

/** Each Deployment's pods, then the Deployment: a pod's trouble is the cause of its Deployment's. */
export function checkWorkloads({ csv, namespace }: Operator, snapshot: Snapshot): Check[] {
  if (!csv) return [];
  return deploymentsOf(csv).flatMap(({ name }) => {
    const deployment = snapshot.get(Deployments, name, namespace);
    const kind = Deployments.kind;
    if (deployment) return checkDeployment(deployment, snapshot);
    const result = snapshot.sees(Deployments, namespace)
      ? verdict(
          csv.status?.phase === 'Succeeded' ? 'failed' : 'progressing',
          t('Deployment {{name}} does not exist.', { name }),
        )
      : verdict('unknown', t('Deployment {{name}} could not be read.', { name }));
    return [{ kind, name, ...result }];
  });
}

export const checkDeployment = (deployment: Deployment, snapshot: Snapshot): Check[] => [
  ...checkPods(deployment, namespaceOf(deployment), snapshot),
  { kind: Deployments.kind, name: nameOf(deployment), ...judgeDeployment(deployment) },
];

export function judgeDeployment(deployment: Deployment): Verdict {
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
  const pods = podsOf(snapshot, namespace, name);
  if (pods.length === 0)
    return [{ kind, name, ...verdict('progressing', t('Deployment {{name}} has no pod.', { name })) }];
  return pods.map((pod) => ({ kind, name: nameOf(pod), ...judgePod(pod, snapshot.now) }));
}

function judgePod(pod: Pod, now: number): Verdict {
  const trouble = troubleOf(pod, now);
  if (trouble) return verdict('failed', trouble.message);
  return trueCondition(pod, 'Ready')
    ? verdict('ready', t('Running and ready.'))
    : verdict('progressing', t('Pod {{name}} is not ready yet.', { name: nameOf(pod) }));
}
