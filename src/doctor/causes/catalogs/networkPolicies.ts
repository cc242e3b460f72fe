import { matchesSelector } from '../../../kube/labels.ts';
import { nameOf, namespaceOf, trueCondition, type Pod } from '../../../kube/objects.ts';
import { listOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { quote } from '../../finding.ts';
import { NetworkPolicies } from '../../kinds.ts';
import type { PodCause } from '../running/pods.ts';

const GRPC = { port: 50051, name: 'grpc' };

/** The kubelet's probes pass whatever the policies say, so a pod that nobody may reach is still ready. */
export function closedByPolicy(exam: Examination, pod: Pod): PodCause | undefined {
  if (!trueCondition(pod, 'Ready')) return undefined;
  const isolating = (exam.objects({ kind: NetworkPolicies, namespace: namespaceOf(pod) }) ?? []).filter(
    ({ spec }) =>
      (spec?.policyTypes?.includes('Ingress') ?? true) &&
      matchesSelector(spec?.podSelector ?? {}, pod.metadata.labels),
  );
  const forPort = isolating
    .flatMap(({ spec }) => spec?.ingress ?? [])
    .filter(
      ({ ports = [] }) =>
        ports.length === 0 ||
        ports.some(({ port = GRPC.port, endPort }) =>
          typeof port === 'string' ? port === GRPC.name : port <= GRPC.port && GRPC.port <= (endPort ?? port),
        ),
    );
  if (isolating.length === 0 || forPort.some(({ from = [] }) => from.length === 0)) return undefined;
  const values = { pod: nameOf(pod), names: listOf(isolating.map(nameOf)), port: GRPC.port };
  return {
    code: 'catalog-unreachable',
    message:
      forPort.length === 0
        ? t('Pod {{pod}} is ready, but NetworkPolicy {{names}} admits nothing to its port {{port}}.', values)
        : t('Pod {{pod}} is ready, and NetworkPolicy {{names}} admits only some callers to it.', values),
    remedy: t(
      "Make sure that a NetworkPolicy admits OLM's catalog-operator and packageserver to port {{port}} of that pod.",
      values,
    ),
    evidence: isolating.flatMap((policy) =>
      quote(policy, 'spec.ingress', JSON.stringify(policy.spec?.ingress ?? [])),
    ),
  };
}
