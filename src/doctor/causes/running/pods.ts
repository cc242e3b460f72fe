import { Deployments } from '../../../kube/kinds.ts';
import {
  byAge,
  containersOf,
  containerStatusesOf,
  nameOf,
  trueCondition,
  type ContainerStatus,
  type Pod,
} from '../../../kube/objects.ts';
import { deploymentsOf } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { podsOf } from '../../../olm/classic/operators.ts';
import { hasTimedOut } from '../../../olm/classic/status/csv.ts';
import { gistOf, lastWords, logLines } from '../../../olm/status/log.ts';
import { crashMessage, lastExit, troubleOf } from '../../../olm/status/podTrouble.ts';
import { judgeDeployment } from '../../../olm/status/workloads.ts';
import { textAt } from '../../../text/json.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, type Finding, type Quote } from '../../finding.ts';
import { quoteEvent, warningsAbout } from '../../queries.ts';
import { causeOfCrash, causeWhileRunning, crashLog, type LogCause } from './containerLog.ts';
import { explainDenials, granting } from './forbidden.ts';
import { killingProbe, lockHeldAgainst, setupFailure } from './podEvents.ts';
import { pullRemedy, refusalRemedy, remediesFor } from './podRemedies.ts';

/** A finding, short of whom it is about. OLM's own pods and the catalogs' fail in the same ways as operators'. */
export type PodCause = Pick<Finding, 'code' | 'message' | 'remedy' | 'evidence'> &
  Partial<Pick<Finding, 'repairs' | 'severity'>>;

/** `isOverdue` says that OLM has given up waiting for it, so a pod that is not ready gets no more time. */
export function causeOfDeployment(
  exam: Examination,
  namespace: string,
  name: string,
  isOverdue = false,
): PodCause | undefined {
  const pods = podsOf(exam.snapshot, namespace, name).sort(byAge).reverse();
  for (const pod of pods) {
    const cause = causeOfPod(exam, pod, { siblings: pods, isOverdue });
    if (cause) return cause;
  }
  const deployment = exam.snapshot.get(Deployments, name, namespace);
  const refusal = deployment && trueCondition(deployment, 'ReplicaFailure')?.message;
  if (refusal) return causeOfRefusal(name, refusal, quoteCondition(deployment, 'ReplicaFailure'));
  if (deployment?.spec.replicas === 0) {
    return {
      code: 'scaled-to-zero',
      message: judgeDeployment(deployment).message,
      remedy: t(
        'Unless it was paused on purpose, scale it up again; if its CSV asks for no replica, change that.',
      ),
      evidence: quote(deployment, 'spec.replicas', '0'),
    };
  }
  return pods.map((pod) => fromLog(exam, pod, causeWhileRunning(exam, pod), false)).find(Boolean);
}

export const causeOfRefusal = (name: string, refusal: string, evidence: Quote[]): PodCause => ({
  code: /serviceaccount "\S+" not found/.test(refusal) ? 'service-account-missing' : 'pod-cannot-start',
  message: t('Kubernetes refuses the pods of {{name}}: {{message}}', { name, message: refusal }),
  remedy: refusalRemedy(refusal),
  evidence,
});

/** Why a pod does not run, whether it is an operator's, a catalog's, an unpack Job's or OLM's. */
export function causeOfPod(
  exam: Examination,
  pod: Pod,
  { siblings = [], isOverdue = false }: { siblings?: Pod[]; isOverdue?: boolean } = {},
): PodCause | undefined {
  if (pod.status?.phase === 'Failed') return causeOfEnd(exam, pod);
  const trouble = troubleOf(pod, exam.snapshot.now, isOverdue);
  const failure = !trouble || trouble.cause === 'not-ready' ? setupFailure(exam, pod) : undefined;
  if (failure) {
    return {
      code: 'pod-cannot-start',
      message: t('Pod {{name}} cannot start: {{message}}', { name: nameOf(pod), message: failure.message }),
      remedy: /(secret|configmap) "\S+" not found/.test(failure.message ?? '')
        ? t('Create that object, or install what should make it, such as cert-manager for a certificate.')
        : t("Repair the volume or the node's network that the event names."),
      evidence: quoteEvent(pod, failure),
    };
  }
  if (!trouble) return undefined;
  const { cause, container, message } = trouble;
  const state = container
    ? quote(
        pod,
        t('container {{name}}', { name: container.name }),
        JSON.stringify({ ...container.state, lastExit: { ...lastExit(container), message: undefined } }),
      )
    : [];
  if (cause === 'crash-loop' && container) return causeOfCrashLoop(exam, pod, container, state);
  const events = warningsAbout(exam, pod);
  const evidence = [...state, ...events];
  if (cause === 'image-pull')
    return {
      code: cause,
      message,
      evidence,
      remedy: pullRemedy(sentences(message, ...events.map(({ text }) => text))),
    };
  if (cause === 'out-of-memory') {
    const limit = containersOf(pod.spec).find(({ name }) => name === container?.name)?.resources?.limits
      ?.memory;
    return {
      code: cause,
      message: sentences(message, limit && t('Its limit is {{limit}}.', { limit })),
      remedy: remediesFor(pod).memory,
      evidence,
    };
  }
  const logged = fromLog(exam, pod, causeWhileRunning(exam, pod), false);
  if (logged) return logged;
  const lock = cause === 'not-ready' ? lockHeldAgainst(exam, pod, siblings) : undefined;
  return {
    code: 'pod-cannot-start',
    message: sentences(message, lock?.message, cause === 'not-ready' && events[0]?.text),
    remedy:
      cause === 'unschedulable'
        ? remediesFor(pod).node
        : (lock?.remedy ??
          t('Supply what the pod waits for, such as a Secret, a volume or a probe that passes.')),
    evidence: [...evidence, ...quoteCondition(pod, cause === 'unschedulable' ? 'PodScheduled' : 'Ready')],
  };
}

/** Of a pod that is not restarted, such as a Job's. */
function causeOfEnd(exam: Examination, pod: Pod): PodCause | undefined {
  const container = containerStatusesOf(pod).find(({ state }) => state?.terminated?.exitCode);
  const eviction = textAt(pod, 'status', 'message');
  if (eviction) {
    return {
      code: 'pod-cannot-start',
      message: t('Pod {{name}} was stopped: {{message}}', { name: nameOf(pod), message: eviction }),
      remedy: remediesFor(pod).node,
      evidence: quote(pod, 'status.message', eviction),
    };
  }
  if (!container) return undefined;
  const { reason, exitCode } = lastExit(container) ?? {};
  const isOutOfMemory = reason === 'OOMKilled';
  const words = isOutOfMemory
    ? reason
    : (gistOf(lastWords(logLines(crashLog(exam, pod, container)))) ??
      t('exit code {{code}}', { code: exitCode }));
  return {
    code: isOutOfMemory ? 'out-of-memory' : 'crash-loop',
    message: t('Container {{name}} failed: {{words}}', { name: container.name, words }),
    remedy: remediesFor(pod)[isOutOfMemory ? 'memory' : 'crash'],
    evidence: quote(pod, t('container {{name}}', { name: container.name }), words),
  };
}

function causeOfCrashLoop(exam: Examination, pod: Pod, container: ContainerStatus, state: Quote[]): PodCause {
  const log = crashLog(exam, pod, container);
  const logged = causeOfCrash(pod, container.name, log);
  const known = fromLog(exam, pod, logged, true);
  if (known) return { ...known, evidence: [...known.evidence, ...state] };
  const words = quote(
    pod,
    t('log of {{container}}', { container: container.name }),
    lastWords(logLines(log))?.text,
  );
  const probe = killingProbe(exam, pod, container, words[0]?.text);
  if (probe) {
    return {
      code: 'crash-loop',
      message: t('The kubelet keeps killing container {{name}} (restarts: {{restarts}}): {{message}}', {
        name: container.name,
        restarts: container.restartCount,
        message: probe.message,
      }),
      remedy: remediesFor(pod).probe,
      evidence: [...quoteEvent(pod, probe), ...words, ...state],
    };
  }
  return {
    code: 'crash-loop',
    message: crashMessage(container, log),
    remedy: logged
      ? t('That right has been granted since. Wait for the next restart, or delete the pod.')
      : remediesFor(pod).crash,
    evidence: [...words, ...state, ...warningsAbout(exam, pod)],
  };
}

function fromLog(
  exam: Examination,
  pod: Pod,
  cause: LogCause | undefined,
  crashing: boolean,
): PodCause | undefined {
  if (!cause) return undefined;
  const { missingKind, denials, evidence } = cause;
  if (missingKind) {
    return {
      code: 'kind-missing',
      message: t(
        'Pod {{pod}} needs the kind {{kind}} in {{where}}, which the cluster does not serve. OLM checks only the CRDs that a CSV declares.',
        { pod: nameOf(pod), kind: missingKind.kind, where: missingKind.where },
      ),
      remedy: t('Install the CRD of {{kind}} in that version, or the operator that brings it.', {
        kind: missingKind.kind,
      }),
      evidence,
    };
  }
  const explained = explainDenials(exam, denials);
  if (!explained) return undefined;
  const { message, remedy, lacking, roleIsMissing } = explained;
  return {
    code: 'rbac-forbidden',
    message,
    remedy,
    evidence,
    repairs: roleIsMissing ? [] : granting(pod, lacking, crashing),
  };
}

export function brokenWorkloads(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, namespace } = operator;
  return (csv ? deploymentsOf(csv) : []).flatMap(({ name }) => {
    const cause = causeOfDeployment(exam, namespace, name, csv && hasTimedOut(csv));
    return cause
      ? [finding(cause.code, { kind: Deployments.kind, namespace, name }, { ...cause, affects: [operator] })]
      : [];
  });
}
