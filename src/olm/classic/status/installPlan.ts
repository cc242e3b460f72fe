import { conditionOf, nameOf } from '../../../kube/objects.ts';
import type { Snapshot } from '../../../kube/snapshot.ts';
import { verdict, type Check, type Verdict } from '../../../model/state.ts';
import { listOf, t } from '../../../text/translate.ts';
import { InstallPlans, OperatorGroups } from '../../kinds.ts';
import type { InstallPlan } from '../../types.ts';
import type { Operator } from '../operators.ts';
import { approvalObjection, isWaiting, stepsOf } from '../plans.ts';

export const isStepDone = ({ status }: { status: string }): boolean =>
  ['Created', 'Present', 'NotCreated'].includes(status);

export function checkInstallPlan(operator: Operator, snapshot: Snapshot): Check[] {
  const { plan, subscription, namespace, csv } = operator;
  const kind = InstallPlans.kind;
  if (plan) return [{ kind, name: nameOf(plan), ...judge(plan, operator, snapshot) }];
  const name = subscription?.status?.installPlanRef?.name;
  // OLM prunes old plans, so only a plan with work left to do can be missed.
  if (!name || (csv && nameOf(csv) === subscription.status?.currentCSV)) return [];
  const result = snapshot.sees(InstallPlans, namespace)
    ? verdict(
        'progressing',
        t('InstallPlan {{name}} does not exist; waiting for OLM to make another.', { name }),
      )
    : verdict('unknown', t('InstallPlan {{name}} could not be read.', { name }));
  return [{ kind, name, ...result }];
}

export const isPlanRunning = (plan: InstallPlan | undefined): boolean =>
  plan !== undefined && plan.spec.approved && !['Complete', 'Failed'].includes(plan.status?.phase ?? '');

function judge(plan: InstallPlan, { csv, subscription, namespace }: Operator, snapshot: Snapshot): Verdict {
  const name = nameOf(plan);
  const installed = conditionOf(plan, 'Installed');
  const message = (installed?.status === 'False' && installed.message) || plan.status?.message;
  if (plan.status?.phase === 'Complete') return verdict('ready', t('All steps are done.'));
  if (plan.status?.phase === 'Failed') {
    return verdict(
      'failed',
      t('InstallPlan {{name}} failed: {{message}}', { name, message: message ?? t('no reason given') }),
    );
  }
  if (isWaiting(plan)) {
    const objection = approvalObjection(snapshot, plan);
    if (objection)
      return verdict(
        'warning',
        t('InstallPlan {{name}} cannot be approved. {{objection}}', { name, objection }),
      );
    return verdict(
      'approval',
      csv
        ? t('The upgrade to {{csv}} waits for approval.', { csv: subscription?.status?.currentCSV })
        : t('Installing {{csvs}} waits for approval.', {
            csvs: listOf(plan.spec.clusterServiceVersionNames),
          }),
    );
  }
  // The plan says this until olm-operator has given the group a status.
  if (message?.startsWith('no operator group found') && snapshot.list(OperatorGroups, namespace).length > 0) {
    return verdict(
      'warning',
      t("OLM has not taken up this namespace's OperatorGroup. Check that its olm-operator is running."),
    );
  }
  if (message)
    return verdict('warning', t('InstallPlan {{name}} is held up: {{message}}', { name, message }));
  const steps = stepsOf(plan);
  const progress = { done: steps.filter(isStepDone).length, total: steps.length };
  return verdict('progressing', t('Running the plan: {{done}} of {{total}} steps are done.', progress));
}
