import { Deployments } from '../../kube/kinds.ts';
import { conditionOf, nameOf, trueCondition } from '../../kube/objects.ts';
import { deploymentsOf } from '../../olm/classic/csv.ts';
import type { CheckedOperator } from '../../olm/classic/installation.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import { HELD_CSV } from '../../olm/gate.ts';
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
import { followedChannel, isUnresolved, offerOf, planBehind } from '../neighbourhood.ts';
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
  // What a CSV lacks while its plan still runs is the plan's to explain.
  const isEarly =
    csv?.status?.reason === 'RequirementsNotMet' &&
    !exam.longAgo(csv.metadata.creationTimestamp) &&
    isPlanRunning(planBehind(exam, operator));
  const failed = [...checks.workloads, ...(isBlip || isEarly ? [] : checks.csv), ...checks.apis].find(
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
  if (csv && stalled) return report('warning', csvCheck.message, evidence);
  for (const { name } of csv?.status?.phase === 'Succeeded' ? deploymentsOf(csv) : []) {
    const deployment = exam.snapshot.get(Deployments, name, operator.namespace);
    const available = deployment && conditionOf(deployment, 'Available');
    if (deployment && available?.status === 'False' && exam.longAgo(available.lastTransitionTime)) {
      const message = t('Deployment {{name}} is not available, though OLM reports success.', { name });
      return report('warning', message, quoteCondition(deployment, 'Available'));
    }
  }
  const head = unplannedUpgrade(exam, operator);
  return subscription && head
    ? report(
        'warning',
        t('Its channel holds {{head}}, but OLM makes no plan, and still reports that resolution failed.', {
          head,
        }),
        quoteCondition(subscription, 'ResolutionFailed'),
      )
    : [];
}

/** A ResolutionFailed that is out of date is harmless only while there is nothing left to upgrade to. */
function unplannedUpgrade(exam: Examination, operator: CheckedOperator): string | undefined {
  const { subscription, csv, settled } = operator;
  const failure = subscription && trueCondition(subscription, 'ResolutionFailed');
  if (!failure || failure.message?.includes(HELD_CSV) || !csv || !settled) return undefined;
  if (subscription.status?.currentCSV !== nameOf(csv) || !exam.longAgo(csv.status?.lastTransitionTime))
    return undefined;
  const offer = offerOf(exam, { ...operator, subscription }, true);
  const channel = offer && followedChannel(offer, subscription);
  return channel?.head !== nameOf(csv) && channel?.entries.some(({ name }) => name === nameOf(csv))
    ? channel.head
    : undefined;
}
