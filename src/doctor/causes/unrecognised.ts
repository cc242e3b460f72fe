import { trueCondition } from '../../kube/objects.ts';
import type { CheckedOperator } from '../../olm/classic/installation.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import { PATIENCE_SECONDS } from '../../olm/status/check.ts';
import { sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import {
  finding,
  quote,
  quoteCondition,
  quoteCsv,
  subjectFor,
  type Finding,
  type Quote,
  type Severity,
} from '../finding.ts';
import { isUnresolved } from '../neighbourhood.ts';
import { warningsAbout } from '../queries.ts';

// Image pulls and OLM's own deadline for a Deployment both end before this.
const STALLED_SECONDS = 900;

/** What no other check explains is still not healthy. */
export function unrecognised(exam: Examination, operator: CheckedOperator): Finding[] {
  const { subscription, csv, plan, checks } = operator;
  const report = (severity: Severity, message: string, evidence: Quote[]) => [
    finding('unrecognised', subjectFor(operator), {
      severity,
      message,
      remedy: t(
        'This is not a failure that the doctor knows. The logs of OLM\'s olm-operator and catalog-operator may say more; "operator-hub snapshot" collects what support needs.',
      ),
      evidence,
      affects: [operator],
    }),
  ];
  if (subscription && isUnresolved(operator)) {
    const { metadata } = subscription;
    const waited = exam.secondsSince(metadata.creationTimestamp);
    if (waited <= (trueCondition(subscription, 'BundleUnpacking') ? STALLED_SECONDS : PATIENCE_SECONDS))
      return [];
    const evidence = (subscription.status?.conditions ?? [])
      .filter((condition) => condition.status === 'True')
      .flatMap(({ type }) => quoteCondition(subscription, type));
    return report(
      'warning',
      sentences(
        t('OLM has not resolved this Subscription. Check that its catalog-operator is running.'),
        evidence[0]?.text,
      ),
      evidence,
    );
  }
  const evidence = csv ? quoteCsv(csv) : [];
  // OLM fails a CSV for a moment whenever its pod restarts.
  const isBlip =
    ['ComponentUnhealthy', 'NeedsReinstall'].includes(csv?.status?.reason ?? '') &&
    !exam.longAgo(csv?.status?.lastTransitionTime);
  const failed = [...checks.workloads, ...(isBlip ? [] : checks.csv), ...checks.apis].find(
    ({ state }) => state === 'failed',
  );
  if (failed) return report('error', failed.message, [...evidence, ...(csv ? warningsAbout(exam, csv) : [])]);

  const [planCheck] = checks.plan;
  const patience = planCheck?.state === 'warning' ? PATIENCE_SECONDS : STALLED_SECONDS;
  if (
    plan &&
    planCheck &&
    isPlanRunning(plan) &&
    exam.secondsSince(plan.status?.startTime ?? plan.metadata.creationTimestamp) > patience
  ) {
    return report('warning', planCheck.message, quote(plan, 'status.phase', plan.status?.phase));
  }
  const [csvCheck] = checks.csv;
  const since = csv?.status?.lastTransitionTime ?? csv?.metadata.creationTimestamp;
  const stalled =
    csvCheck?.state === 'warning' ||
    (csvCheck?.state === 'progressing' && exam.secondsSince(since) > STALLED_SECONDS);
  return csv && stalled ? report('warning', csvCheck.message, evidence) : [];
}
