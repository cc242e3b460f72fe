import type { KubeClient } from '../../kube/client.ts';
import { Crds } from '../../kube/kinds.ts';
import { nameOf, type KubeObject } from '../../kube/objects.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { CLUSTER, Consoles } from '../../olm/openShift.ts';
import { installedCsvs } from '../../olm/ownership.ts';
import type { Csv } from '../../olm/types.ts';
import { consolePluginsOf } from '../../olm/wishes.ts';
import { refusal } from '../../review/concern.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { deletionsManagedByGit } from '../gitOps.ts';
import { findIntent, forgetIntent, needsIntent, saveIntent, stashOf, type IntentOf } from '../intent.ts';
import type { Proposal, Step } from '../plan.ts';
import { readCascade } from '../removal/cascade.ts';
import { cascadeConcerns } from '../removal/concerns.ts';
import { csvRemovalStep, goneFirst, planClearingStep, removalStep } from '../removal/steps.ts';
import { surveyOperator, type Survey } from '../removal/survey.ts';
import { plansLeftBy } from '../steps/remove.ts';
import { pluginStep } from '../switchConsolePlugin.ts';
import { uninstallConcerns } from './concerns.ts';

export const UNINSTALL_STEPS = [
  'intent',
  'instances',
  'plugins',
  'subscription',
  'csv',
  'plans',
  'crds',
  'finish',
];

export interface UninstallChoices {
  deleteInstances?: boolean;
  /** Takes every instance too, wherever it is. */
  deleteCrds?: boolean;
}

export interface UninstallProposal extends Proposal {
  goes: KubeObject[];
  stays: KubeObject[];
}

export async function surveyForUninstall(client: KubeClient, namespace: string, name: string) {
  const early = await findIntent(client, namespace, name);
  const survey = await surveyOperator(
    client,
    namespace,
    name,
    early?.action === 'uninstall' ? early.crdNames : [],
  );
  const unfinished = early ?? (await findIntent(client, namespace, survey.packageName));
  return { survey, unfinished };
}

export async function proposeUninstall(
  client: KubeClient,
  { survey, unfinished }: Awaited<ReturnType<typeof surveyForUninstall>>,
  choices: UninstallChoices,
): Promise<UninstallProposal> {
  const { namespace, packageName, snapshot, crds } = survey;
  const { deleteCrds = false } = choices;
  const deleteInstances = deleteCrds || (choices.deleteInstances ?? false);
  const subscriptions = survey.subscriptions.map((object) => ({ kind: Subscriptions, object }));
  const csvs = survey.csvs.map((object) => ({ kind: Csvs, object }));
  const earlier = unfinished && 'csvNames' in unfinished ? unfinished.csvNames : [];
  const csvNames = [
    ...new Set([
      ...survey.csvs.map(nameOf),
      ...survey.subscriptions.flatMap(({ status }) => status?.currentCSV ?? []),
      ...earlier,
    ]),
  ];
  const instances = crds.flatMap(({ kind, instances: all = [] }) =>
    all.flatMap(({ object, watched, spared }) =>
      kind && (deleteCrds || (deleteInstances && watched && !spared)) ? [{ kind, object }] : [],
    ),
  );
  const doomedCrds = deleteCrds
    ? crds.map(({ crd, kind }) => ({ kind: Crds, object: crd, emptyOf: kind }))
    : [];
  const ofData = await readCascade(
    client,
    [...instances, ...doomedCrds].map(({ object }) => object),
  );
  const intent: IntentOf<'uninstall'> = {
    ...{
      format: 1,
      action: 'uninstall',
      namespace,
      packageName,
      subscription: survey.operator?.name ?? packageName,
    },
    ...{ csvNames, crdNames: crds.map(({ crd }) => nameOf(crd)), deleteInstances, deleteCrds },
  };
  const remaining = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => !survey.subscriptions.includes(other));
  const plans = plansLeftBy(snapshot.list(InstallPlans, namespace), remaining, packageName, csvNames);
  const afterSubscription = goneFirst('subscription', subscriptions);
  const steps: Step[] = [
    // It takes over from whatever was cut short before.
    saveIntent(intent, true),
    ...removalStep(
      'instances',
      t('Delete its instances, while the operator can still clean up after them'),
      instances,
    ),
    ...pluginsLeftBy(survey).map((plugin) => pluginStep(plugin, false)),
    ...removalStep('subscription', t('Delete the Subscription'), subscriptions),
    ...csvRemovalStep('csv', csvs, survey.cascade, [
      ...afterSubscription,
      ...goneFirst('instances', instances.slice(0, 20)),
      needsIntent(intent),
    ]),
    planClearingStep(intent, afterSubscription),
    ...removalStep('crds', t('Delete its CRDs'), doomedCrds, goneFirst('csv', csvs)),
    forgetIntent(intent, ...(unfinished ? [stashOf(intent)] : [])),
  ];
  const goes = [
    ...new Map(
      [
        ...instances,
        ...ofData.objects,
        ...subscriptions,
        ...csvs,
        ...survey.cascade.objects,
        ...doomedCrds,
      ].map(({ object }) => [object.metadata.uid, object]),
    ).values(),
    ...plans,
  ];
  const goneUids = new Set(goes.map(({ metadata }) => metadata.uid));
  const stays = [
    ...crds.flatMap((use) => [...(use.instances ?? []).map(({ object }) => object), use.crd]),
    ...snapshot.list(OperatorGroups, namespace),
  ];
  const concerns = [
    ...((survey.operator ?? unfinished)
      ? []
      : [
          refusal(
            'not-installed',
            t('{{packageName}} is not installed in {{namespace}}.', { packageName, namespace }),
          ),
        ]),
    ...uninstallConcerns(survey, { deleteInstances, deleteCrds }, instances),
    ...cascadeConcerns(ofData, t('What you chose to delete')),
    ...deletionsManagedByGit({ steps }),
  ];
  return {
    plan: { steps },
    concerns,
    goes,
    stays: stays.filter(({ metadata }) => !metadata.uid || !goneUids.has(metadata.uid)),
  };
}

/** Those that are on, and that no other install brings. */
function pluginsLeftBy({ snapshot, csvs }: Survey): string[] {
  const pluginsOf = (all: Csv[]) => all.flatMap(({ metadata }) => consolePluginsOf(metadata));
  const kept = pluginsOf(installedCsvs(snapshot).filter((csv) => !csvs.includes(csv)));
  const enabled = snapshot.get(Consoles, CLUSTER)?.spec?.plugins ?? [];
  return distinct(pluginsOf(csvs)).filter((name) => enabled.includes(name) && !kept.includes(name));
}
