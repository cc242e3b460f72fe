import type { Cascade } from '../../engine/cascade.ts';
import type { IntentOf } from '../../engine/intent.ts';
import {
  finishStep,
  intentStep,
  needsIntent,
  removalStep,
  type Keeping,
  type Prerequisite,
  type Step,
} from '../../engine/plan.ts';
import { Secrets } from '../../kube/kinds.ts';
import { nameOf } from '../../kube/objects.ts';
import { intentName } from '../../olm/intents.ts';
import { Csvs, Subscriptions } from '../../olm/kinds.ts';
import { objectId } from '../../review/evidence.ts';
import { sentences, someOf, t } from '../../text/translate.ts';
import { gateSteps, readinessStep } from '../gateSteps.ts';
import type { Belongings } from '../removal/belongings.ts';
import { csvRemovalStep, goneFirst, planClearingStep } from '../removal/steps.ts';
import type { Survey } from '../removal/survey.ts';
import { planOf } from './obstacles.ts';

/** `old` holds what is left of the install that goes. */
export function reinstallSteps(
  intent: IntentOf<'reinstall'>,
  old: Survey,
  { bundled, unique }: Belongings,
  cascade: Cascade,
): Step[] {
  const { namespace, packageName, subscription, csv } = intent;
  const target = { namespace, packageName, subscription };
  const subscriptions = old.subscriptions.map((object) => ({ kind: Subscriptions, object }));
  const csvs = old.csvs.map((object) => ({ kind: Csvs, object }));
  const keeping: Keeping = {
    ...target,
    subscriptionUid: old.subscriptions[0]?.metadata.uid,
    copied: [...csvs.filter(({ object }) => nameOf(object) === csv), ...bundled],
    detached: unique,
    plan: planOf(old, csv),
  };
  const afterKeeping: Prerequisite[] = [
    needsIntent(intent),
    { step: 'settings', kind: Secrets, namespace, name: intentName(packageName) },
  ];
  const afterSubscription = goneFirst('old-subscription', subscriptions);
  const settings: Step = {
    name: 'settings',
    title: sentences(
      t('Keep its settings, and the edits to its CSV and to what the bundle ships, in a Secret.'),
      unique.length > 0 &&
        t('Detach {{objects}}, which would otherwise be deleted too.', {
          objects: someOf(
            unique.map(({ object }) => objectId(object)),
            12,
          ),
        }),
    ),
    do: 'keep',
    ...keeping,
    needs: [needsIntent(intent)],
  };
  const [approval, upgrades] = gateSteps(target, { expect: 'install' });
  return [
    intentStep(intent),
    ...(subscriptions.length > 0 ? [settings] : []),
    ...removalStep('old-subscription', t('Delete the Subscription'), subscriptions, afterKeeping).map(
      (step) => ({ ...step, keeping }),
    ),
    ...csvRemovalStep('old-csv', target, csvs, cascade, afterSubscription).map((step) => ({
      ...step,
      keeping,
    })),
    planClearingStep(intent, afterSubscription),
    {
      name: 'subscription',
      title: t('Subscribe again, at {{csv}}', { csv }),
      do: 'resubscribe',
      ...target,
      csv,
      needs: [...afterSubscription, ...goneFirst('old-csv', csvs)],
    },
    approval,
    {
      name: 'edits',
      title: t('Put the edits and the owners back'),
      do: 'put-back',
      ...target,
      needs: approval.needs,
    },
    upgrades,
    readinessStep(target),
    finishStep(target),
  ];
}
