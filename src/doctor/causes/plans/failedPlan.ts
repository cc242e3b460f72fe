import { Crds } from '../../../kube/kinds.ts';
import { conditionOf, nameOf } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import { holds, stepsOf } from '../../../olm/classic/plans.ts';
import type { InstallPlan } from '../../../olm/types.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import { reinstalling } from '../../repair.ts';
import { csvDeleted } from '../running/csvMissing.ts';
import { causeRemains, explainFailedWrite } from './failedWrite.ts';

/** A plan that has failed, or that retries a step which cannot succeed. */
export function failedPlan(exam: Examination, operator: CheckedOperator): Finding[] {
  const { plan, subscription, csv } = operator;
  const phase = plan?.status?.phase;
  if (!plan?.spec.approved || phase === 'Complete') return [];
  const isInstalled = csv?.status?.phase === 'Succeeded' && nameOf(csv) === subscription?.status?.currentCSV;
  if (isInstalled && !holds(plan, nameOf(csv))) return [];
  const installed = conditionOf(plan, 'Installed');
  const error = (installed?.status === 'False' && installed.message) || (plan.status?.message ?? '');
  if (!csv && /clusterserviceversions\S{0,63} "\S+" not found/.test(error))
    return phase === 'Failed' && subscription
      ? [csvDeleted(operator, subscription.status?.currentCSV ?? '', quote(plan, 'status.message', error))]
      : [];
  const known = explainFailedWrite(exam, error);
  // A kind that the plan itself brings takes a moment to be served.
  const passing =
    known?.code === 'dead-webhook' || (known?.code === 'api-missing' && bringsItsApi(plan, error));
  if (phase !== 'Failed' && (!known || passing)) return [];
  const { code, message, remedy } = known ?? {
    code: 'plan-failed' as const,
    message: t('InstallPlan {{name}} failed: {{message}}', {
      name: nameOf(plan),
      message: error || t('no reason given'),
    }),
    remedy: t('Remove the cause, then reinstall: OLM never runs a failed plan again.'),
  };
  return [
    finding(code, plan, {
      severity: isInstalled ? 'warning' : 'error',
      message: sentences(
        message,
        isInstalled && t('The operator runs, but the rest of its plan was not applied.'),
      ),
      remedy,
      evidence: quote(plan, `status.phase=${phase ?? ''}`, error),
      affects: [operator],
      repairs: phase === 'Failed' ? reinstalling(operator, causeRemains()) : [],
    }),
  ];
}

const bringsItsApi = (plan: InstallPlan, error: string) =>
  stepsOf(plan).some(
    ({ resource }) =>
      resource.kind === Crds.kind &&
      error.includes(`${resource.name.slice(resource.name.indexOf('.') + 1)}/`),
  );
