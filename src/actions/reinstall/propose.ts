import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { uidOf } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { byAge, nameOf, type KubeObject } from '../../kube/objects.ts';
import { gatedApproval } from '../../olm/gate.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { belongingsOf, uidsOf } from '../removal/belongings.ts';
import { csvDeletionConcerns } from '../removal/concerns.ts';
import { surveyOperator, type Survey } from '../removal/survey.ts';
import { diagnosedObstacles, obstacles, unapproved, whatTheGateWouldSay } from './obstacles.ts';
import { reinstallSteps } from './plan.ts';
import { savedSubscriptionNote } from './unfinished.ts';

/** Picks up a reinstall that was cut short, if there is one. */
export async function draftReinstall(
  context: Context,
  { namespace, name }: RequestOf<'reinstall'>,
): Promise<Draft> {
  const { client } = context;
  const survey = await surveyOperator(context, namespace, name);
  const { packageName, operator, unfinished } = survey;
  const earlier = intentOf(unfinished, 'reinstall');
  const holds = [{ namespace, packageName, continues: earlier !== undefined }];
  if (unfinished && !earlier) return { steps: [], concerns: [], holds };

  // Until there is a new Subscription, every CSV is of the old install, also one that an upgrade has added since.
  const isOld = (object: KubeObject) => earlier?.oldUids.includes(uidOf(object)) ?? true;
  const old = survey.subscriptions.every(isOld)
    ? survey
    : { ...survey, subscriptions: [], csvs: survey.csvs.filter(isOld) };
  const [untouched] = old.subscriptions;
  const csv = versionToKeep(old) ?? earlier?.csv;
  const subscription = untouched ? nameOf(operator?.subscription ?? untouched) : earlier?.subscription;
  if (!csv || !subscription)
    return refused(
      'not-installed',
      t('{{packageName}} has no Subscription with a version in {{namespace}}.', { packageName, namespace }),
    );
  const intent: IntentOf<'reinstall'> = {
    ...{ format: 1, action: 'reinstall', namespace, packageName, subscription, csv },
    csvNames: distinct([...(earlier?.csvNames ?? []), csv, ...old.csvs.map(nameOf)]),
    oldUids: distinct([...(earlier?.oldUids ?? []), ...[...old.subscriptions, ...old.csvs].map(uidOf)]),
  };

  const belongings = await belongingsOf(context, old);
  const spared = uidsOf(belongings.unique);
  const cascade = await context.dependents.of([...old.subscriptions, ...old.csvs], new Set(spared));
  const checks = await Promise.all([
    untouched || old.csvs.length > 0 ? diagnosedObstacles(client, old) : [],
    untouched ? obstacles(client, survey, untouched, csv) : [],
    survey.subscriptions.length === 0 && !context.isOwn(unfinished)
      ? savedSubscriptionNote(client, intent)
      : [],
    untouched ? whatTheGateWouldSay(client, old, csv, cascade) : [],
  ]);
  const steps = reinstallSteps(intent, old, belongings, cascade);
  // The gate opens only once the edits are back, and they may have been edited further since.
  const isPastEdits =
    !untouched &&
    old.csvs.length === 0 &&
    operator?.subscription &&
    operator.csv &&
    !gatedApproval(operator.subscription) &&
    operator.subscription.spec.startingCSV === csv;
  return {
    holds,
    spared,
    kept: uidsOf(belongings.bundled),
    steps: isPastEdits ? steps.filter((step) => step.name !== 'edits') : steps,
    concerns: [
      ...checks.flat(),
      ...(untouched ? unapproved(old, untouched, csv) : []),
      ...csvDeletionConcerns(old),
    ],
  };
}

function versionToKeep({ operator, subscriptions: [subscription], csvs }: Survey): string | undefined {
  // After a failed upgrade, the version that worked is the one to keep.
  if (subscription)
    return (
      (operator?.csvs.at(-1) ?? csvs[0])?.metadata.name ??
      subscription.status?.installedCSV ??
      subscription.status?.currentCSV
    );
  // An upgrade that overtook the reinstall is not taken back, unless it failed.
  const newestFirst = csvs.toSorted(byAge).reverse();
  const successor = newestFirst.find(
    (csv) => !csvs.some(({ spec }) => spec.replaces === nameOf(csv)) && csv.status?.phase !== 'Failed',
  );
  return (successor ?? newestFirst.at(-1))?.metadata.name;
}
