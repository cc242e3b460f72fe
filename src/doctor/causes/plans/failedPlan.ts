import { Crds } from '../../../kube/kinds.ts';
import { conditionOf, nameOf, trueCondition } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { holds, newestPlan, stepsOf } from '../../../olm/classic/plans.ts';
import { InstallPlans, Subscriptions } from '../../../olm/kinds.ts';
import type { InstallPlan } from '../../../olm/types.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, quoteCondition, type Finding } from '../../finding.ts';
import { planBehind, type Neighbourhood } from '../../neighbourhood.ts';
import { reinstalling } from '../../repair.ts';
import { csvDeleted } from '../running/csvMissing.ts';
import { causeRemains, explainFailedWrite } from './failedWrite.ts';

function errorOf(plan: InstallPlan): string {
  const installed = conditionOf(plan, 'Installed');
  return (installed?.status === 'False' && installed.message) || (plan.status?.message ?? '');
}

const explainFailure = (exam: Examination, name: string, error: string) =>
  explainFailedWrite(exam, error) ?? {
    code: 'plan-failed' as const,
    message: t('InstallPlan {{name}} failed: {{message}}', { name, message: error || t('no reason given') }),
    remedy: t('Remove the cause, then reinstall: OLM never runs a failed plan again.'),
  };

/** A plan that has failed, or that retries a step which cannot succeed. */
export function failedPlan(exam: Examination, operator: CheckedOperator): Finding[] {
  const { subscription, csv } = operator;
  const plan = planBehind(exam, operator);
  if (!plan) return failedOutOfSight(exam, operator);
  const phase = plan.status?.phase;
  if (!phase) return withoutStatus(exam, plan, operator);
  if (!plan.spec.approved || phase === 'Complete') return [];
  const isInstalled = csv?.status?.phase === 'Succeeded' && hasItsCsv(operator);
  if (isInstalled && !holds(plan, nameOf(csv))) return [];
  const error = errorOf(plan);
  if (!csv && /clusterserviceversions\S{0,63} "\S+" not found/.test(error))
    return phase === 'Failed' && subscription
      ? [csvDeleted(operator, subscription.status?.currentCSV ?? '', quote(plan, 'status.message', error))]
      : [];
  const known = explainFailedWrite(exam, error);
  // A kind that the plan itself brings takes a moment to be served.
  const passing =
    known?.code === 'dead-webhook' || (known?.code === 'api-missing' && bringsItsApi(plan, error));
  // OLM gives up on most errors after a minute, but retries a refusal for ever.
  const persists = /^retrying execution.*forbidden/s.test(error) && exam.longAgo(plan.status?.startTime);
  if (phase !== 'Failed' && !persists && (!known || passing)) return [];
  const { code, message, remedy } =
    phase === 'Failed' || known
      ? explainFailure(exam, nameOf(plan), error)
      : {
          code: 'plan-failed' as const,
          message: t('InstallPlan {{name}} is held up: {{message}}', { name: nameOf(plan), message: error }),
          remedy: t('Remove the cause. OLM keeps trying, and then goes on by itself.'),
        };
  return [
    finding(code, plan, {
      severity: isInstalled ? 'warning' : 'error',
      message: sentences(
        message,
        isInstalled && t('The operator runs, but the rest of its plan was not applied.'),
      ),
      remedy,
      evidence: quote(plan, `status.phase=${phase}`, error),
      affects: [operator],
      repairs: phase === 'Failed' ? reinstalling(operator, causeRemains()) : [],
    }),
  ];
}

const hasItsCsv = ({ csv, subscription }: CheckedOperator) =>
  csv !== undefined && nameOf(csv) === subscription?.status?.currentCSV;

/** OLM writes a plan and its status in two requests, and skips a plan whose second one was lost. */
function withoutStatus(exam: Examination, plan: InstallPlan, operator: CheckedOperator): Finding[] {
  const name = nameOf(plan);
  if (!exam.longAgo(plan.metadata.creationTimestamp) || hasItsCsv(operator)) return [];
  return [
    finding('stale-install-plan', plan, {
      message: t('InstallPlan {{name}} never got a status, and OLM skips such a plan for ever.', { name }),
      remedy: t('Delete the Subscription and the plan, then create the Subscription again.'),
      evidence: quote(plan, 'metadata.creationTimestamp', plan.metadata.creationTimestamp),
      affects: [operator],
      repairs: reinstalling(operator),
    }),
  ];
}

/** Where plans cannot be read, the Subscription's word on its plan is all there is. */
function failedOutOfSight(exam: Examination, operator: CheckedOperator): Finding[] {
  const { subscription, namespace } = operator;
  const failure = subscription && trueCondition(subscription, 'InstallPlanFailed');
  if (!failure || (operator.running && hasItsCsv(operator)) || exam.snapshot.sees(InstallPlans, namespace))
    return [];
  const name = subscription.status?.installPlanRef?.name ?? '';
  const cause = explainFailure(exam, name, failure.message ?? failure.reason ?? '');
  const evidence = quoteCondition(subscription, 'InstallPlanFailed');
  return [finding(cause.code, subscription, { ...cause, evidence, affects: [operator] })];
}

/** The newest plan, where no Subscription is in sight to lead to it, as in a file that holds only the plan. */
export function failedLonePlan(exam: Examination, { namespace }: Neighbourhood): Finding[] {
  const { snapshot } = exam;
  const plan = snapshot.sees(Subscriptions, namespace)
    ? undefined
    : newestPlan(snapshot.list(InstallPlans, namespace));
  if (plan?.status?.phase !== 'Failed') return [];
  const cause = explainFailure(exam, nameOf(plan), errorOf(plan));
  return [
    finding(cause.code, plan, { ...cause, evidence: quote(plan, 'status.phase=Failed', errorOf(plan)) }),
  ];
}

const bringsItsApi = (plan: InstallPlan, error: string) =>
  stepsOf(plan).some(
    ({ resource }) =>
      resource.kind === Crds.kind &&
      error.includes(`${resource.name.slice(resource.name.indexOf('.') + 1)}/`),
  );
