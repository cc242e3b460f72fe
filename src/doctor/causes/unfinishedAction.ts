import { nameOf, namespaceOf } from '../../kube/objects.ts';
import { HELD_CSV } from '../../olm/gate.ts';
import {
  canUndo,
  describeAction,
  harmOf,
  heldSubscriptionHarm,
  isHeld,
  RENEWED,
  unfinishedIn,
  type UnfinishedAction,
} from '../../olm/intents.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { stop } from '../../review/concern.ts';
import { fieldOf } from '../../text/json.ts';
import { sentences, t } from '../../text/translate.ts';
import type { Examination } from '../examination.ts';
import { finding, quote, type Finding } from '../finding.ts';
import { deleting, type Repair } from '../repair.ts';

const mayBeRunning = () =>
  stop('may-be-running', t('It may still be running, in a tab or terminal that is asleep.'));

/** One of our own actions that is under way, or was cut short. */
export function unfinishedActions(exam: Examination): Finding[] {
  const unfinished = unfinishedIn(exam.snapshot, exam.scope.namespace);
  const isAccountedFor = (subscription: Subscription) =>
    unfinished.some(
      (each) => each.namespace === namespaceOf(subscription) && each.subscription === nameOf(subscription),
    );
  const forgotten = exam.snapshot
    .list(Subscriptions, exam.scope.namespace)
    .filter((subscription) => subscription.spec.startingCSV === HELD_CSV && !isAccountedFor(subscription));
  return [
    ...unfinished.map((each) => ofIntent(exam, each)),
    ...forgotten.flatMap((each) => ofPlaceholder(exam, each)),
  ];
}

function ofIntent({ snapshot }: Examination, unfinished: UnfinishedAction): Finding {
  const { object, action, namespace, packageName, subscription } = unfinished;
  const values = { action: describeAction(unfinished) };
  const about = {
    evidence: quote(object, RENEWED, object.metadata.annotations?.[RENEWED]),
    affects: [{ namespace, name: subscription }],
  };
  if (isHeld(unfinished, snapshot.now))
    return finding('unfinished-action', object, {
      ...about,
      severity: 'info',
      message: t('{{action}} is under way.', values),
      remedy: t('Wait for it. If its tab or terminal has gone, it counts as abandoned within three minutes.'),
    });

  const harm = harmOf(unfinished, snapshot);
  const common = {
    operator: { namespace, name: packageName },
    risk: mayBeRunning(),
    attended: action === 'uninstall',
  };
  const canResume = action !== 'restore' && fieldOf(unfinished.saved, 'format') !== undefined;
  const repairs: (Repair | false)[] = [
    canResume && { ...common, action: 'resume', title: t('Resume') },
    canUndo(unfinished, snapshot) && { ...common, action: 'undo', title: t('Undo') },
    { ...common, action: 'discard', title: t('Discard'), attended: true },
  ];
  return finding('unfinished-action', object, {
    ...about,
    severity: harm ? 'error' : 'warning',
    message: sentences(t('{{action}} has not finished.', values), harm),
    remedy:
      action === 'restore'
        ? t('Run "operator-hub restore" again with its file, or undo it.')
        : t(
            'Finish or end it on the Installed page, or with "operator-hub {{command}} {{packageName}} -n {{namespace}}".',
            {
              command: canResume ? 'resume' : 'undo',
              packageName,
              namespace,
            },
          ),
    repairs: repairs.filter((repair) => repair !== false),
  });
}

/** Its intent has gone, so which version was meant is not known. */
function ofPlaceholder(exam: Examination, subscription: Subscription): Finding[] {
  if (!exam.longAgo(subscription.metadata.creationTimestamp)) return [];
  const [name, namespace] = [nameOf(subscription), namespaceOf(subscription)];
  const risk = mayBeRunning();
  return [
    finding('unfinished-action', subscription, {
      severity: 'error',
      message: sentences(t('An install by operator-hub was cut short.'), heldSubscriptionHarm(subscription)),
      remedy: t('Delete Subscription {{name}}, and install it again if it is wanted.', { name }),
      evidence: quote(subscription, 'spec.startingCSV', HELD_CSV),
      affects: exam.snapshot
        .list(Subscriptions, namespace)
        .map((each) => ({ namespace, name: nameOf(each) })),
      repairs: [
        {
          action: 'edit',
          title: t('Delete Subscription {{name}}', { name }),
          edits: deleting(Subscriptions, subscription),
          risk,
        },
      ],
    }),
  ];
}
