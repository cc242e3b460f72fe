import { Namespaces } from '../../../kube/kinds.ts';
import { nameOf, trueCondition, type Conditioned } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, quoteCsv, type Finding } from '../../finding.ts';

const DISCOVERY = ['NamespaceDeletionDiscoveryFailure', 'NamespaceDeletionGroupVersionParsingFailure'];
const CONTENT = [
  'NamespaceDeletionContentFailure',
  'NamespaceFinalizersRemaining',
  'NamespaceContentRemaining',
];
// Pods and volumes take their time.
const TERMINATING_SECONDS = 300;

export const terminatingNamespaces = (exam: Examination): Conditioned[] =>
  (
    exam.objects({
      kind: Namespaces,
      name: exam.scope.namespace,
      fieldSelector: 'status.phase=Terminating',
    }) ?? []
  ).filter(({ metadata }) => metadata.deletionTimestamp);

/** Adds each stuck namespace to the finding that holds it, and makes one for it only where there is none. */
export function withStuckNamespaces(exam: Examination, findings: Finding[]): Finding[] {
  return terminatingNamespaces(exam).reduce((all, namespace) => {
    const name = nameOf(namespace);
    const quotes = (types: string[]) =>
      types
        .filter((type) => trueCondition(namespace, type))
        .flatMap((type) => quoteCondition(namespace, type));
    const [discovery, content] = [quotes(DISCOVERY), quotes(CONTENT)];
    const evidence = [...discovery, ...content];
    const said = sentences(...evidence.map(({ text }) => text));
    const holder = all.find(({ code, subject, message }) => {
      if (code === 'finalizer-stuck') return subject.namespace === name || message.includes(` ${name}/`);
      if (code === 'olm-down') return /operators\.coreos\.com/.test(said);
      if (code === 'dead-webhook') return /webhook/.test(said);
      return (
        ['dead-api-service', 'package-server-down'].includes(code) &&
        discovery.length > 0 &&
        said.includes(subject.name.slice(subject.name.indexOf('.') + 1))
      );
    });
    if (holder) {
      const message = sentences(
        holder.message,
        t('This also keeps namespace {{name}} from being deleted.', { name }),
      );
      return all.map((found) =>
        found === holder ? { ...holder, message, evidence: [...holder.evidence, ...evidence] } : found,
      );
    }
    if (
      discovery.length === 0 &&
      exam.secondsSince(namespace.metadata.deletionTimestamp) < TERMINATING_SECONDS
    )
      return all;
    return [
      ...all,
      finding('namespace-stuck', namespace, {
        message: sentences(t('Namespace {{name}} does not finish being deleted.', { name }), said),
        remedy: t(
          "Mend or remove what the message names. Never clear the namespace's own finalizer, which leaves its objects in storage.",
        ),
        evidence,
      }),
    ];
  }, findings);
}

export function stuckCsv(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv } = operator;
  if (!csv?.metadata.finalizers?.length || !exam.longAgo(csv.metadata.deletionTimestamp)) return [];
  return [
    finding('finalizer-stuck', csv, {
      message: t('Deleting CSV {{name}} waits for the finalizer {{finalizers}}.', {
        name: nameOf(csv),
        finalizers: listOf(csv.metadata.finalizers),
      }),
      remedy: t(
        "OLM's olm-operator removes it after cleaning up. Check that it runs, and what its log says.",
      ),
      evidence: [
        ...quote(csv, 'metadata.deletionTimestamp', csv.metadata.deletionTimestamp),
        ...quoteCsv(csv),
      ],
      affects: [operator],
    }),
  ];
}
