import { nameOf } from '../../../kube/objects.ts';
import { approvalObjection, holds, isWaiting } from '../../../olm/classic/plans.ts';
import { approvalOf, chosenApproval } from '../../../olm/gate.ts';
import { InstallPlans } from '../../../olm/kinds.ts';
import type { Approval, InstallPlan } from '../../../olm/types.ts';
import { groupBy } from '../../../text/groupBy.ts';
import { listOf, sentences, someOf, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, quote, type Finding } from '../../finding.ts';
import type { Neighbourhood, Subscribed } from '../../neighbourhood.ts';
import { deleting } from '../../repair.ts';

const waitsFor = (plan: InstallPlan, { subscription, csv }: Subscribed) => {
  const wanted = subscription.status?.currentCSV;
  return holds(plan, wanted) && (!csv || nameOf(csv) !== wanted);
};

/** The plan that waits for approval, and the harm that approving it would do. */
export function waitingPlan(exam: Examination, hood: Neighbourhood): Finding[] {
  const waiting = hood.subscribed.filter(
    (operator) => operator.plan && isWaiting(operator.plan) && waitsFor(operator.plan, operator),
  );
  return [...groupBy(waiting, ({ plan }) => (plan ? nameOf(plan) : [])).values()].flatMap((affects) => {
    const [{ plan }] = affects;
    if (!plan) return [];
    const objection = approvalObjection(exam.snapshot, plan);
    return objection
      ? [unapprovable(plan, objection, affects)]
      : [approvalNeeded(plan, hood, affects), ...harms(exam, plan, affects)];
  });
}

const quotePlan = (plan: InstallPlan) =>
  quote(plan, `status.phase=${plan.status?.phase ?? ''}`, plan.spec.clusterServiceVersionNames.join(', '));

function unapprovable(plan: InstallPlan, objection: string, affects: Subscribed[]): Finding {
  return finding('stale-install-plan', plan, {
    message: t('InstallPlan {{name}} cannot be approved. {{objection}}', { name: nameOf(plan), objection }),
    remedy: t('Delete it; OLM makes a new one for the Subscriptions that are left.'),
    evidence: quotePlan(plan),
    affects,
    repairs: [{ action: 'edit', title: t('Delete the plan'), edits: deleting(InstallPlans, plan) }],
  });
}

function approvalNeeded(plan: InstallPlan, { subscribed }: Neighbourhood, affects: Subscribed[]): Finding {
  const chose =
    (approval: Approval) =>
    ({ subscription }: Subscribed) =>
      chosenApproval(subscription) === approval;
  const [manual, held] = [subscribed.filter(chose('Manual')), affects.filter(chose('Automatic'))];
  const names = (operators: Subscribed[]) =>
    someOf(
      operators.map(({ name }) => name),
      10,
    );
  const values = { name: nameOf(plan), csvs: listOf(plan.spec.clusterServiceVersionNames) };
  const shared = { evidence: quotePlan(plan), affects };
  if (manual.length > 0 && held.length > 0) {
    return finding('manual-approval-spreads', plan, {
      ...shared,
      message: t(
        '{{held}} is set to Automatic, but waits for approval, because {{manual}} is Manual and a namespace has one plan for all. It installs {{csvs}}.',
        { ...values, held: names(held), manual: names(manual) },
      ),
      remedy: t(
        'Review InstallPlan {{name}} and approve all of it, or move the Manual operator to a namespace of its own.',
        values,
      ),
    });
  }
  return finding('approval-needed', plan, {
    ...shared,
    message: sentences(
      t('Installing {{csvs}} waits for approval.', values),
      subscribed.every(({ subscription }) => approvalOf(subscription) === 'Automatic') &&
        t('Switching to Automatic does not release a plan that already waits.'),
    ),
    remedy: t('Review InstallPlan {{name}}, and approve it.', values),
  });
}

const REMEDIES = {
  'would-overwrite': () =>
    t('Before approving, copy those objects to other names, and point their users there.'),
  'crd-downgrade': () =>
    t('Back up the objects, and install the newest version that any namespace runs instead.'),
  'schema-too-strict': () =>
    t('Before approving, back those objects up and edit them to fit; never delete them.'),
  'stored-version-removed': () =>
    t(
      "Before approving, rewrite every object in a storage version that the new CRD keeps, and then trim the CRD's status.storedVersions.",
    ),
  'immutable-field': () =>
    t(
      'If you approve, that object has to be deleted before the install can finish. Never delete a CRD for this.',
    ),
  'api-missing': () => t('Before approving, install what provides that API, or choose a newer version.'),
  'kubernetes-too-old': () => t('Upgrade the cluster before approving, or choose an older version.'),
  'wider-permissions': () => t('Approve only if you trust the operator with those rights.'),
};

export const isHarmCode = (code: string): code is keyof typeof REMEDIES => Object.hasOwn(REMEDIES, code);

function harms(exam: Examination, plan: InstallPlan, affects: Subscribed[]): Finding[] {
  return [...groupBy(exam.review(plan) ?? [], ({ code }) => code)].flatMap(([code, concerns]) =>
    isHarmCode(code)
      ? finding(code, plan, {
          severity: 'warning',
          message: sentences(
            t('If InstallPlan {{name}} is approved:', { name: nameOf(plan) }),
            ...concerns.map(({ message }) => message),
          ),
          remedy: REMEDIES[code](),
          evidence: quotePlan(plan),
          affects,
        })
      : [],
  );
}
