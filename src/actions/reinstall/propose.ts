import type { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import { chosenApproval } from '../../olm/gate.ts';
import type { Subscription } from '../../olm/types.ts';
import { refusal, stop, type Concern } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { deletionsManagedByGit } from '../gitOps.ts';
import { findIntent, unfinishedRefusal, type IntentOf } from '../intent.ts';
import type { Proposal } from '../plan.ts';
import { csvDeletionConcerns } from '../removal/concerns.ts';
import { surveyOperator, type Survey } from '../removal/survey.ts';
import { obstacles, whatTheGateWouldSay } from './obstacles.ts';
import { planReinstall } from './plan.ts';

/** Picks up a reinstall that was cut short, if there is one. */
export async function proposeReinstall(
  client: KubeClient,
  namespace: string,
  name: string,
): Promise<Proposal> {
  const survey = await surveyOperator(client, namespace, name);
  const { packageName, operator } = survey;
  const unfinished = await findIntent(client, namespace, packageName);
  const refuse = (concern: Concern) => ({ plan: { steps: [] }, concerns: [concern] });
  if (unfinished && unfinished.action !== 'reinstall') return refuse(unfinishedRefusal(unfinished));
  const subscription = operator?.subscription;
  // After a failed upgrade, the version that worked is the one to keep.
  const kept = operator?.csvs.at(-1) ?? survey.csvs[0];
  const csv =
    (kept && nameOf(kept)) ?? subscription?.status?.installedCSV ?? subscription?.status?.currentCSV;
  const intent: IntentOf<'reinstall'> | undefined =
    unfinished ??
    (subscription && csv
      ? {
          ...{
            format: 1,
            action: 'reinstall',
            namespace,
            packageName,
            subscription: nameOf(subscription),
            csv,
          },
          csvNames: [...new Set([csv, ...survey.csvs.map(nameOf)])],
          oldUids: [subscription, ...survey.csvs].map(({ metadata }) => metadata.uid ?? ''),
        }
      : undefined);
  if (!intent)
    return refuse(
      refusal(
        'not-installed',
        t('{{packageName}} has no Subscription with a version in {{namespace}}.', { packageName, namespace }),
      ),
    );

  const isOld = ({ metadata }: { metadata: { uid?: string } }) => intent.oldUids.includes(metadata.uid ?? '');
  const oldCsvs = survey.csvs.filter(isOld);
  const old = {
    ...survey,
    subscriptions: survey.subscriptions.filter(isOld),
    csvs: oldCsvs,
    cascade: oldCsvs.length > 0 ? survey.cascade : { objects: [], unread: [] },
  };
  const plan = planReinstall(intent, old);
  const [untouched] = old.subscriptions;
  const preflight = untouched
    ? [
        ...(await obstacles(client, survey, untouched, intent.csv)),
        ...(await whatTheGateWouldSay(client, old, intent.csv)),
        ...unapproved(old, untouched, intent.csv),
      ]
    : [];
  return { plan, concerns: [...preflight, ...csvDeletionConcerns(old), ...deletionsManagedByGit(plan)] };
}

/** A reinstall approves its plan, which must not stand in for the first approval of a Manual install. */
function unapproved({ csvs, operator }: Survey, subscription: Subscription, csv: string): Concern[] {
  const wasApproved = csvs.length > 0 || subscription.status?.installedCSV || operator?.plan?.spec.approved;
  return wasApproved || chosenApproval(subscription) === 'Automatic'
    ? []
    : [stop('unapproved', t('Nobody has approved {{csv}} yet, and this would install it.', { csv }))];
}
