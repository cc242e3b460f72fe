import { nameOf, trueCondition } from '../../../kube/objects.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import type { Operator } from '../../../olm/classic/operators.ts';
import { owns } from '../../../olm/classic/ownership.ts';
import { holds } from '../../../olm/classic/plans.ts';
import { isPlanRunning } from '../../../olm/classic/status/installPlan.ts';
import { GENERATED_BY } from '../../../olm/gate.ts';
import { Csvs, InstallPlans, Subscriptions } from '../../../olm/kinds.ts';
import { listOf, sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, subjectFor, type Finding, type Quote } from '../../finding.ts';
import { reinstalling, type Repair } from '../../repair.ts';

// OLM replaces a deleted plan within seconds, if it is going to.
const REPLACING_SECONDS = 30;

/** The Subscription waits for a CSV that nothing is going to create. */
export function csvMissing(exam: Examination, operator: CheckedOperator): Finding[] {
  const { subscription, plan, csv, namespace, name } = operator;
  const { snapshot } = exam;
  if (!subscription || !snapshot.sees(Csvs, namespace)) return [];
  const { currentCSV, installedCSV, installPlanRef, lastUpdated } = subscription.status ?? {};
  const generatedBy = subscription.metadata.annotations?.[GENERATED_BY];
  const shared = { affects: [operator], repairs: reinstalling(operator) };
  const isLost = (planName: string | undefined) =>
    planName !== undefined &&
    snapshot.sees(InstallPlans, namespace) &&
    !snapshot.get(InstallPlans, planName, namespace);
  const gone = (csvName: string) =>
    csvDeleted(
      operator,
      csvName,
      quote(subscription, csvName === installedCSV ? 'status.installedCSV' : 'status.currentCSV', csvName),
    );

  if (!csv && installedCSV && !isPlanRunning(plan)) return [gone(installedCSV)];
  if (currentCSV && snapshot.get(Csvs, currentCSV, namespace)) return [];
  if (currentCSV && plan?.status?.phase === 'Complete') {
    if (generatedBy ?? owns(subscription, plan)) return holds(plan, currentCSV) ? [gone(currentCSV)] : [];
    const owners = plan.metadata.ownerReferences?.map((owner) => owner.name) ?? [];
    return [
      finding('stale-install-plan', plan, {
        ...shared,
        message: sentences(
          t(
            'Subscription {{name}} waits for InstallPlan {{plan}}, which finished for an earlier install and will not run again.',
            { name, plan: nameOf(plan) },
          ),
          owners.length > 0 &&
            t('The plan outlived that install because it is owned by {{owners}}.', {
              owners: listOf(owners),
            }),
        ),
        remedy: t('Delete the Subscription and the plan, then create the Subscription again.'),
        evidence: quote(subscription, 'status.installPlanRef', nameOf(plan)),
      }),
    ];
  }
  const lost = [installPlanRef?.name, csv ? undefined : generatedBy].find(isLost);
  const since =
    trueCondition(subscription, 'InstallPlanMissing')?.lastTransitionTime ??
    lastUpdated ??
    subscription.metadata.creationTimestamp;
  // While these stand, OLM has not noticed that the plan has gone.
  const isUnnoticed = ['InstallPlanPending', 'InstallPlanFailed'].some((type) =>
    trueCondition(subscription, type),
  );
  if (plan ?? (!lost || isUnnoticed || exam.secondsSince(since) < REPLACING_SECONDS)) return [];
  const forgetting: Repair = {
    action: 'edit',
    title: t('Drop the annotation'),
    edits: [
      {
        do: 'patch',
        kind: Subscriptions,
        object: subscription,
        patch: { metadata: { annotations: { [GENERATED_BY]: null } } },
      },
    ],
    releases: namespace,
  };
  return [
    finding('stale-install-plan', subscription, {
      ...shared,
      message: t(
        'Subscription {{name}} waits for InstallPlan {{plan}}, which no longer exists, and OLM makes no other.',
        { name, plan: lost },
      ),
      remedy: t('Create the Subscription again, without the annotation olm.generated-by.'),
      evidence: quote(subscription, lost === generatedBy ? GENERATED_BY : 'status.installPlanRef', lost),
      repairs: currentCSV ? shared.repairs : [forgetting],
    }),
  ];
}

export const csvDeleted = (operator: Operator, name: string, evidence: Quote[]): Finding =>
  finding('csv-missing', subjectFor(operator), {
    message: t('CSV {{name}} does not exist, and OLM will not run its finished plan again.', { name }),
    remedy: t(
      'Reinstall at the same version. CRDs and instances stay. Deleting the plan alone does not help.',
    ),
    evidence,
    affects: [operator],
    repairs: reinstalling(operator),
  });
