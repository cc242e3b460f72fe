import { Deployments } from '../../../kube/kinds.ts';
import { nameOf, trueCondition } from '../../../kube/objects.ts';
import { deploymentsOf } from '../../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { hasTimedOut, sinceSuccess } from '../../../olm/classic/status/csv.ts';
import type { Csv } from '../../../olm/types.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import { explainFailedWrite } from '../plans/failedWrite.ts';

// A healthy install goes round once or twice more while OLM's caches catch up.
const ROUNDS_OF_A_LOOP = 4;
const RELAPSES = 3;

/** A CSV that goes round its phases resets its timestamps, so only its history shows that it gets nowhere. */
export function installLoop(exam: Examination, operator: CheckedOperator): Finding[] {
  const { csv, pods } = operator;
  if (!csv || !exam.longAgo(csv.metadata.creationTimestamp)) return [];
  const history = csv.status?.conditions ?? [];
  const rounds = sinceSuccess(csv).filter(({ phase }) => phase === 'InstallReady').length;
  const successes = history.filter(
    ({ phase, lastTransitionTime }, index) =>
      phase === 'Succeeded' &&
      history[index - 1]?.phase !== phase &&
      lastTransitionTime &&
      !exam.longAgo(lastTransitionTime),
  );
  // OLM also goes round while it waits for a pod's webhook. A pod that never starts has a finding of its own.
  const loops = rounds >= ROUNDS_OF_A_LOOP && pods.every((pod) => trueCondition(pod, 'Ready'));
  const relapses = successes.length >= RELAPSES;
  const timesOut = hasTimedOut(csv) && pods.length === 0;
  if (!loops && !relapses && !timesOut) return [];
  const said = history.filter(({ phase }) => phase !== 'Succeeded').map(({ message = '' }) => message);
  const complaint =
    said.slice(-5).findLast((text) => /fail|error/i.test(text)) ??
    said.findLast((text) => /deployment|not installed/i.test(text)) ??
    said.at(-1) ??
    '';
  const { message, remedy } = explainLoop(exam, operator, csv, complaint);
  const values = { csv: nameOf(csv) };
  return [
    finding('install-loops', csv, {
      severity: loops && pods.length > 0 ? 'error' : 'warning',
      message: sentences(
        relapses
          ? t('{{csv}} succeeds and fails again, over and over.', values)
          : t('OLM keeps starting the install of {{csv}} again, and never finishes it.', values),
        message,
      ),
      remedy,
      evidence: quote(csv, 'status.conditions', complaint),
      affects: [operator],
    }),
  ];
}

function explainLoop(
  exam: Examination,
  { namespace }: CheckedOperator,
  csv: Csv,
  complaint: string,
): Pick<Finding, 'message' | 'remedy'> {
  const names = deploymentsOf(csv).map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice) {
    return {
      message: t('The CSV defines Deployment {{name}} twice, so OLM writes the two in turn.', {
        name: twice,
      }),
      remedy: t('The bundle is faulty. Report this to its provider, and install another version.'),
    };
  }
  const [, resource, name] = /([\w.]{1,253}) "([^"]+)" already exists/.exec(complaint) ?? [];
  if (name) {
    return {
      message: t('It cannot create {{resource}} {{name}}, which already exists.', { resource, name }),
      remedy: t(
        'OLM sees only objects with the label olm.managed=true. Add that label to {{name}}, or delete it if an earlier install left it.',
        { name },
      ),
    };
  }
  const known = explainFailedWrite(exam, complaint);
  if (known) return known;
  const rewritten = names
    .flatMap((own) => exam.snapshot.get(Deployments, own, namespace) ?? [])
    .find(({ metadata }) => (metadata.generation ?? 0) > (csv.status?.conditions?.length ?? 0));
  return {
    message: sentences(
      t('OLM reports: {{message}}', { message: complaint }),
      rewritten &&
        t('Deployment {{name}} has been rewritten {{times}} times.', {
          name: nameOf(rewritten),
          times: rewritten.metadata.generation,
        }),
    ),
    remedy: rewritten
      ? t(
          'Find what else writes that Deployment, such as a mutating webhook, a GitOps tool or another CSV; its managedFields name them.',
        )
      : t("Look at the pods and events of its Deployments, and at the log of OLM's olm-operator."),
  };
}
