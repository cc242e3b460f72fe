import { ConfigMaps } from '../../../kube/kinds.ts';
import {
  containerStatusesOf,
  nameOf,
  namespaceOf,
  trueCondition,
  type ContainerStatus,
  type KubeEvent,
  type Pod,
} from '../../../kube/objects.ts';
import { lastExit } from '../../../olm/status/podTrouble.ts';
import { objectId } from '../../../review/evidence.ts';
import { t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { Leases } from '../../kinds.ts';
import { eventsAbout } from '../../queries.ts';
import { IS_AN_ERROR } from './containerLog.ts';

// A certificate's Secret is often made just after the pod that mounts it.
const MOUNTING_SECONDS = 30;
// The kubelet repeats an event at least every five minutes, and backs off for as long again.
const CURRENT_SECONDS = 900;
const SETUP_FAILURES = ['FailedMount', 'FailedAttachVolume', 'FailedCreatePodSandBox', 'NetworkNotReady'];

/** Why the kubelet cannot set a pod up. Its status says only ContainerCreating. */
export function setupFailure(exam: Examination, pod: Pod): KubeEvent | undefined {
  const age = exam.secondsSince(pod.metadata.creationTimestamp);
  const isSetUp =
    pod.status?.phase !== 'Pending' ||
    trueCondition(pod, 'PodReadyToStartContainers') !== undefined ||
    containerStatusesOf(pod).some(({ state }) => state?.running ?? state?.terminated);
  if (isSetUp || age < MOUNTING_SECONDS) return undefined;
  const failures = eventsAbout(exam, pod).filter(({ reason = '' }) => SETUP_FAILURES.includes(reason));
  const failure =
    failures.findLast(({ message }) => message?.includes('not found')) ??
    (exam.longAgo(pod.metadata.creationTimestamp) ? failures.at(-1) : undefined);
  // Images are pulled only once the pod has been set up.
  return failure && eventsAbout(exam, pod, 'reason', 'Pulling').length === 0 ? failure : undefined;
}

/** The failing probe for which the kubelet ends a container, unless that ends on an error of its own. */
export function killingProbe(
  exam: Examination,
  pod: Pod,
  container: ContainerStatus,
  lastWords = '',
): KubeEvent | undefined {
  const code = lastExit(container)?.exitCode ?? 1;
  // On SIGTERM a program exits with 0 or 143, or with 2 if it is in Go; on SIGKILL with 137.
  const wasKilled = [137, 143].includes(code) || ([0, 2].includes(code) && !IS_AN_ERROR.test(lastWords));
  return wasKilled
    ? eventsAbout(exam, pod).findLast(
        ({ message = '', lastTimestamp }) =>
          /^(Startup|Liveness) probe/.test(message) && exam.secondsSince(lastTimestamp) < CURRENT_SECONDS,
      )
    : undefined;
}

/** A rollout keeps the old pod until the new one is ready, which some operators are only once they lead. */
export function lockHeldAgainst(exam: Examination, pod: Pod, siblings: Pod[]) {
  const revision = ({ metadata }: Pod) => metadata.ownerReferences?.[0]?.name;
  const old = siblings.filter((other) => revision(other) !== revision(pod) && trueCondition(other, 'Ready'));
  if (old.length === 0 || pod.status?.phase !== 'Running') return undefined;
  const namespace = namespaceOf(pod);
  for (const name of old.map(nameOf)) {
    const lock =
      exam.objects({ kind: Leases, namespace })?.find(({ spec }) => spec?.holderIdentity?.startsWith(name)) ??
      exam
        .objects({ kind: ConfigMaps, namespace, view: 'metadata' })
        ?.find(({ metadata }) => metadata.ownerReferences?.some((owner) => owner.name === name));
    if (lock) {
      return {
        message: t(
          'The old pod {{name}} holds the leader lock, {{lock}}, and stays until the new one is ready.',
          {
            name,
            lock: objectId(lock),
          },
        ),
        remedy: t(
          "If the new pod's log shows that it waits for that lock, delete pod {{name}} and its ReplicaSet.",
          { name },
        ),
      };
    }
  }
  return undefined;
}
