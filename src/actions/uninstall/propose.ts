import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { deletedBy } from '../../engine/losses.ts';
import { finishStep, intentStep, needsIntent, removalStep } from '../../engine/plan.ts';
import { refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { plansLeftBy } from '../../engine/steps/plans.ts';
import { isConfiguration } from '../../engine/worth.ts';
import { Crds } from '../../kube/kinds.ts';
import { nameOf } from '../../kube/objects.ts';
import { readHealth } from '../../observer/examine.ts';
import { consolePluginsOf } from '../../olm/bundle/wishes.ts';
import { installedCsvs } from '../../olm/classic/ownership.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { CLUSTER, Consoles } from '../../olm/openshift/settings.ts';
import type { Csv } from '../../olm/types.ts';
import { stop } from '../../review/concern.ts';
import { objectId } from '../../review/evidence.ts';
import { distinct } from '../../text/groupBy.ts';
import { someOf, t } from '../../text/translate.ts';
import { draftExtensionRemoval, findExtension } from '../extension/remove.ts';
import { pluginStep } from '../plugins/propose.ts';
import { reattachStep } from '../reinstall/unfinished.ts';
import { belongingsOf, uidsOf } from '../removal/belongings.ts';
import { csvRemovalStep, goneFirst, instanceRemovalStep, planClearingStep } from '../removal/steps.ts';
import { surveyOperator, type Survey } from '../removal/survey.ts';
import { belongsInBackup, revisionOf } from '../restore/contents.ts';
import { earlierConcerns, uninstallConcerns } from './concerns.ts';

export async function draftUninstall(context: Context, request: RequestOf<'uninstall'>): Promise<Draft> {
  const extension = await findExtension(context.client, request.namespace, request.name);
  const draft = await (extension
    ? draftExtensionRemoval(context, request, extension)
    : draftClassic(context, request));
  const { backedUp } = request;
  if (!backedUp) return draft;
  const deleted = deletedBy(draft.steps);
  const { objects } = await context.dependents.of(deleted.map(({ object }) => object));
  const saved = new Set(backedUp === true ? [] : backedUp);
  const unsaved = [...deleted, ...objects].filter(
    (seen) => backedUp !== true && belongsInBackup(seen) && !saved.has(revisionOf(seen.object)),
  );
  const outdated = t('These would be deleted, and are newer than your backup: {{objects}}. Save another.', {
    objects: someOf(
      unsaved.map(({ object }) => objectId(object)),
      10,
    ),
  });
  return {
    ...draft,
    kept: uidsOf(objects.filter(isConfiguration)),
    concerns: [...draft.concerns, ...(unsaved.length > 0 ? [stop('owned-data', outdated)] : [])],
  };
}

async function draftClassic(context: Context, request: RequestOf<'uninstall'>): Promise<Draft> {
  const survey = await surveyOperator(context, request.namespace, request.name);
  const { namespace, packageName, snapshot, operator, unfinished, crds } = survey;
  if (!operator && !unfinished)
    return refused(
      'not-installed',
      t('{{packageName}} is not installed in {{namespace}}.', { packageName, namespace }),
    );
  const { deleteCrds = false } = request;
  const choices = { deleteCrds, deleteInstances: deleteCrds || (request.deleteInstances ?? false) };
  const subscriptions = survey.subscriptions.map((object) => ({ kind: Subscriptions, object }));
  const csvs = survey.csvs.map((object) => ({ kind: Csvs, object }));
  const earlier = intentOf(unfinished, 'uninstall') ?? intentOf(unfinished, 'reinstall');
  const csvNames = distinct([
    ...survey.csvs.map(nameOf),
    ...survey.subscriptions.flatMap(({ status }) => status?.currentCSV ?? []),
    ...(earlier?.csvNames ?? []),
  ]);
  const instances = crds.flatMap(({ kind, instances: all = [] }) =>
    all.flatMap(({ object, watched, spared }) =>
      kind && (deleteCrds || (choices.deleteInstances && watched && !spared)) ? [{ kind, object }] : [],
    ),
  );
  const doomedCrds = deleteCrds
    ? crds.map(({ crd, kind }) => ({ kind: Crds, object: crd, emptyOf: kind }))
    : [];
  const target = { namespace, packageName };
  const intent: IntentOf<'uninstall'> = {
    ...{ format: 1, action: 'uninstall', ...target, subscription: operator?.name ?? packageName },
    ...{ csvNames, crdNames: crds.map(({ crd }) => nameOf(crd)), ...choices },
  };
  const needsOperator = operator && instances.some(({ object }) => object.metadata.finalizers?.length);
  const [cascade, { bundled }, health] = await Promise.all([
    context.dependents.of([...survey.subscriptions, ...survey.csvs]),
    belongingsOf(context, survey),
    needsOperator ? readHealth(context.client, { namespace, name: operator.name }) : undefined,
  ]);
  const remaining = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => !survey.subscriptions.includes(other));
  const stale = plansLeftBy(snapshot.list(InstallPlans, namespace), remaining, packageName, csvNames);
  const [afterSubscription, afterCsv] = [goneFirst('subscription', subscriptions), goneFirst('csv', csvs)];
  return {
    holds: [{ ...target, continues: true }],
    steps: [
      intentStep(intent),
      ...instanceRemovalStep(instances),
      ...pluginsLeftBy(survey).map((plugin) => pluginStep(plugin, false)),
      ...removalStep('subscription', t('Delete the Subscription'), subscriptions),
      ...csvRemovalStep('csv', target, csvs, cascade, [
        ...afterSubscription,
        ...goneFirst('instances', instances.slice(0, 20)),
        needsIntent(intent),
      ]),
      { ...planClearingStep(intent, [...afterSubscription, ...afterCsv]), stale, uninstalled: true },
      ...(await reattachStep(context.client, unfinished)),
      ...removalStep('crds', t('Delete its CRDs'), doomedCrds, afterCsv),
      finishStep(target),
    ],
    concerns: [
      ...earlierConcerns(unfinished, choices),
      ...uninstallConcerns(survey, choices, instances, health?.running ?? false),
    ],
    kept: uidsOf(bundled),
    stays: [
      ...crds.flatMap((use) => [...(use.instances ?? []).map(({ object }) => object), use.crd]),
      ...snapshot.list(OperatorGroups, namespace),
    ],
  };
}

/** Those that are on, and that no other install brings. */
function pluginsLeftBy({ snapshot, csvs }: Survey): string[] {
  const pluginsOf = (all: Csv[]) => all.flatMap(({ metadata }) => consolePluginsOf(metadata));
  const kept = pluginsOf(installedCsvs(snapshot).filter((csv) => !csvs.includes(csv)));
  const enabled = snapshot.get(Consoles, CLUSTER)?.spec?.plugins ?? [];
  return distinct(pluginsOf(csvs)).filter((name) => enabled.includes(name) && !kept.includes(name));
}
