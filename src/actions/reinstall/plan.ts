import { Deployments, Secrets } from '../../kube/kinds.ts';
import { intentName } from '../../olm/gate.ts';
import { Csvs, Subscriptions } from '../../olm/kinds.ts';
import { t } from '../../text/translate.ts';
import { gateSteps, readinessStep } from '../gateSteps.ts';
import { forgetIntent, needsIntent, saveIntent, stashOf, type IntentOf } from '../intent.ts';
import type { Doomed, Plan, Step } from '../plan.ts';
import { csvRemovalStep, goneFirst, planClearingStep, removalStep } from '../removal/steps.ts';
import type { Survey } from '../removal/survey.ts';

export const REINSTALL_STEPS = [
  'intent',
  'settings',
  'old-subscription',
  'old-csv',
  'plans',
  'subscription',
  'approval',
  'edits',
  'upgrades',
  'readiness',
  'finish',
];

/** What the CSV owns directly and an admin may have edited. OLM makes the rest anew, and undoes edits to it. */
function isEditable({ kind, object: { metadata } }: Doomed): boolean {
  const generated =
    metadata.labels?.['olm.permissions.hash'] ??
    metadata.annotations?.olmcahash ??
    metadata.annotations?.['kubernetes.io/service-account.name'];
  const ownedByCsv = metadata.ownerReferences?.some((owner) => owner.kind === Csvs.kind) ?? false;
  const forWebhooks = /-service(-cert|-auth-reader)?$/.test(metadata.name) && metadata.labels?.['olm.owner'];
  return (
    kind.namespaced &&
    ownedByCsv &&
    !generated &&
    !forWebhooks &&
    ![Deployments.kind, 'OperatorCondition', 'PersistentVolumeClaim'].includes(kind.kind)
  );
}

export function planReinstall(intent: IntentOf<'reinstall'>, { subscriptions, csvs, cascade }: Survey): Plan {
  const { namespace, packageName, subscription, csv } = intent;
  const target = { namespace, subscription, secret: intentName(packageName) };
  const oldSubscriptions = subscriptions.map((object) => ({ kind: Subscriptions, object }));
  const oldCsvs = csvs.map((object) => ({ kind: Csvs, object }));
  const afterStash = [
    needsIntent(intent),
    { step: 'settings', kind: Secrets, namespace, name: target.secret },
  ];
  const afterSubscription = goneFirst('old-subscription', oldSubscriptions);
  const stash: Step = {
    name: 'settings',
    title: t('Keep its settings, and the edits to what its CSV owns, in a Secret'),
    do: 'stash',
    ...target,
    owned: cascade.objects.filter(isEditable),
    needs: [needsIntent(intent)],
  };
  const [approval, upgrades] = gateSteps({ namespace, subscription }, { expect: 'install' });
  return {
    steps: [
      saveIntent(intent),
      ...(subscriptions.length > 0 ? [stash] : []),
      ...removalStep('old-subscription', t('Delete the Subscription'), oldSubscriptions, afterStash),
      ...csvRemovalStep('old-csv', oldCsvs, cascade, afterSubscription),
      planClearingStep(intent, afterSubscription),
      {
        name: 'subscription',
        title: t('Subscribe again, at {{csv}}', { csv }),
        do: 'resubscribe',
        ...target,
        csv,
        needs: [...afterSubscription, ...goneFirst('old-csv', oldCsvs)],
      },
      approval,
      { name: 'edits', title: t('Put the edits back'), do: 'restore', ...target, needs: approval.needs },
      upgrades,
      readinessStep({ namespace, subscription }),
      forgetIntent(intent, stashOf(intent)),
    ],
  };
}
