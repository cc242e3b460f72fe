import { Deployments } from '../../../kube/kinds.ts';
import {
  byAge,
  containersOf,
  nameOf,
  trueCondition,
  type ContainerStatus,
  type Pod,
} from '../../../kube/objects.ts';
import { deploymentsOf } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { podsOf } from '../../../olm/classic/operators.ts';
import { lastWords, logLines } from '../../../olm/status/log.ts';
import { crashMessage, lastExit, troubleOf } from '../../../olm/status/podTrouble.ts';
import { judgeDeployment } from '../../../olm/status/workloads.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, type Finding, type Quote } from '../../finding.ts';
import { warningsAbout } from '../../queries.ts';
import { causeOfCrash, causeWhileRunning, crashLog, type LogCause } from './containerLog.ts';
import { explainDenials, granting } from './forbidden.ts';

/** A finding, short of whom it is about. OLM's own pods and the catalogs' fail in the same ways as operators'. */
export type PodCause = Pick<Finding, 'code' | 'message' | 'remedy' | 'evidence'> &
  Partial<Pick<Finding, 'repairs' | 'severity'>>;

export function causeOfDeployment(exam: Examination, namespace: string, name: string): PodCause | undefined {
  const pods = podsOf(exam.snapshot, namespace, name).sort(byAge).reverse();
  for (const pod of pods) {
    const cause = causeOfPod(exam, pod);
    if (cause) return cause;
  }
  const deployment = exam.snapshot.get(Deployments, name, namespace);
  const refusal = deployment && trueCondition(deployment, 'ReplicaFailure')?.message;
  if (refusal) {
    return {
      code: /serviceaccount "\S+" not found/.test(refusal) ? 'service-account-missing' : 'pod-cannot-start',
      message: t('Kubernetes refuses the pods of {{name}}: {{message}}', { name, message: refusal }),
      remedy: t('Mend what the refusal names, such as a quota, a pod security level or a ServiceAccount.'),
      evidence: quoteCondition(deployment, 'ReplicaFailure'),
    };
  }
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

export function causeOfPod(exam: Examination, pod: Pod): PodCause | undefined {
  const trouble = troubleOf(pod, exam.snapshot.now);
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
      remedy: t(
        "Raise the memory limit in the operator's settings (the Subscription's spec.config.resources). OLM undoes edits to the Deployment.",
      ),
      evidence,
    };
  }
  return (
    fromLog(exam, pod, causeWhileRunning(exam, pod), false) ?? {
      code: 'pod-cannot-start',
      message: sentences(message, cause === 'not-ready' && events[0]?.text),
      remedy:
        cause === 'unschedulable'
          ? t(
              "Free or add a node that fits, or change the node selector, tolerations or resources in the operator's settings.",
            )
          : t('Supply what the pod waits for, such as a Secret, a volume or a probe that passes.'),
      evidence: [...evidence, ...quoteCondition(pod, cause === 'unschedulable' ? 'PodScheduled' : 'Ready')],
    }
  );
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
  return {
    code: 'crash-loop',
    message: crashMessage(container, log),
    remedy: logged
      ? t('That right has been granted since. Wait for the next restart, or delete the pod.')
      : t(
          "Supply what it asks for in the operator's settings (the Subscription's spec.config), or report this to its provider. OLM undoes edits to the Deployment.",
        ),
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

export function pullRemedy(error: string): string {
  if (/unauthori[sz]ed|authenticat|denied|forbidden|\b40[13]\b/i.test(error))
    return t('The registry refuses the login. Add or renew the pull secret.');
  if (/x509|certificate/i.test(error))
    return t("The nodes do not trust the registry's certificate. Add its CA to them.");
  if (/no such host|timeout|unreachable|connection refused/i.test(error))
    return t('The nodes cannot reach the registry. Open the way, or mirror the image.');
  return t(
    'Check that the image exists, and that your mirror holds it. A mirror rule for digests does not cover a tag.',
  );
}

export function brokenWorkloads(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, namespace } = operator;
  return (csv ? deploymentsOf(csv) : []).flatMap(({ name }) => {
    const cause = causeOfDeployment(exam, namespace, name);
    return cause
      ? [finding(cause.code, { kind: Deployments.kind, namespace, name }, { ...cause, affects: [operator] })]
      : [];
  });
}
