import type { KubeClient } from '../kube/client';
import { Crds } from '../kube/kinds';
import { nameOf, type KubeObject, type Manifest } from '../kube/objects';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../olm/kinds';
import { dependsOn } from '../olm/ownership';
import { isRunning, statusOf } from '../olm/status/operatorStatus';
import { note, refusal, stop, type Concern } from '../review/concern';
import { listOf, t } from '../text/translate';
import { deletionsManagedByGit } from './gitOps';
import { findIntent, forgetIntent, saveIntent, stashOf, type Intent, type IntentOf } from './intent';
import type { Doomed, Prerequisite, Proposal, Step } from './plan';
import { csvDeletionConcerns } from './removal/concerns';
import { surveyOperator, type Survey } from './removal/survey';
import { plansLeftBy } from './steps/remove';
import { asWritten } from './yaml';

export const UNINSTALL_STEPS = ['intent', 'instances', 'subscription', 'csv', 'plans', 'crds', 'finish'];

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

export const goneFirst = (step: string, objects: Doomed[]): Prerequisite[] =>
  objects.map(({ kind, object: { metadata } }) => ({
    step,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    gone: metadata,
  }));

export function proposeUninstall(
  survey: Survey,
  choices: UninstallChoices,
  unfinished?: Intent,
): UninstallProposal {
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
  const removal = (name: string, title: string, objects: Doomed[], needs: Prerequisite[] = []): Step[] =>
    objects.length > 0 ? [{ name, title, do: 'delete', objects, needs }] : [];
  const afterSubscription = goneFirst('subscription', subscriptions);
  const steps: Step[] = [
    // It takes over from whatever was cut short before.
    saveIntent(intent, true),
    ...removal(
      'instances',
      t('Delete its instances, while the operator can still clean up after them'),
      instances,
    ),
    ...removal('subscription', t('Delete the Subscription'), subscriptions),
    ...removal('csv', t('Delete the CSV, and all that it owns'), csvs, [
      ...afterSubscription,
      ...goneFirst('instances', instances.slice(0, 20)),
    ]),
    {
      name: 'plans',
      title: t('Delete the plans that this leaves stale'),
      do: 'clear-plans',
      namespace,
      packageName,
      csvNames,
      needs: afterSubscription,
    },
    ...removal('crds', t('Delete its CRDs'), doomedCrds, goneFirst('csv', csvs)),
    forgetIntent(intent, ...(unfinished ? [stashOf(intent)] : [])),
  ];
  const goes = [
    ...new Map(
      [...instances, ...subscriptions, ...csvs, ...survey.cascade.objects, ...doomedCrds].map(
        ({ object }) => [object.metadata.uid, object],
      ),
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
    ...dataConcerns(survey, { deleteInstances, deleteCrds }, instances),
    ...csvDeletionConcerns(survey, instances),
    ...dependents(survey),
    ...deletionsManagedByGit({ steps }),
    ...survey.csvs.slice(0, 1).flatMap(({ metadata }) => {
      const message = metadata.annotations?.['operator.openshift.io/uninstall-message'];
      return message ? [note('uninstall-message', t('The operator says: {{message}}', { message }))] : [];
    }),
    ...crds.flatMap(({ crd, sharers }) =>
      sharers.length > 0 && !deleteCrds
        ? [
            note(
              'shared-crd',
              t('CRD {{name}} is also used by {{sharers}}.', { name: nameOf(crd), sharers: listOf(sharers) }),
            ),
          ]
        : [],
    ),
  ];
  return {
    plan: { steps },
    concerns,
    goes,
    stays: stays.filter(({ metadata }) => !metadata.uid || !goneUids.has(metadata.uid)),
  };
}

function dataConcerns(
  survey: Survey,
  { deleteInstances, deleteCrds }: UninstallChoices,
  instances: Doomed[],
): Concern[] {
  const { crds, operator, snapshot, seesEverywhere } = survey;
  const unread = crds.flatMap(({ crd, unread: reason }) =>
    reason
      ? [t('The objects of {{name}} could not be listed: {{reason}}', { name: nameOf(crd), reason })]
      : [],
  );
  if (!deleteInstances) return unread.map((message) => note('unchecked', message));
  const needCleanUp = instances.some(({ object }) => object.metadata.finalizers?.length);
  const running = operator && isRunning(operator, statusOf(operator, snapshot));
  return [
    ...unread.map((message) => refusal('unchecked', message)),
    ...(seesEverywhere
      ? []
      : [
          refusal(
            'unchecked',
            t('You cannot see every namespace, so another install may use these instances and CRDs.'),
          ),
        ]),
    ...(needCleanUp && !running
      ? [
          refusal(
            'operator-down',
            t(
              'Its instances have finalizers, and the operator is not running to finish them. Repair it first.',
            ),
          ),
        ]
      : []),
    ...crds.flatMap(({ crd, sharers }) =>
      deleteCrds && sharers.length > 0
        ? [
            refusal(
              'shared-crd',
              t('CRD {{name}} is also used by {{sharers}}.', { name: nameOf(crd), sharers: listOf(sharers) }),
            ),
          ]
        : [],
    ),
  ];
}

function dependents({ snapshot, namespace, csvs }: Survey): Concern[] {
  const needing = snapshot
    .list(Csvs, namespace)
    .filter((other) => !csvs.includes(other) && csvs.some((csv) => dependsOn(other, csv)));
  if (needing.length === 0) return [];
  return [
    stop(
      'dependents',
      t('It is needed by {{dependents}}, which would stop working. OLM may also install it again.', {
        dependents: listOf(needing.map(nameOf)),
      }),
    ),
  ];
}

/** What it takes to put the operator and its instances back, in the order in which that can be applied. */
export function backupOf({ snapshot, namespace, subscriptions, crds }: Survey): Manifest[] {
  const instances = crds.flatMap((use) => use.instances ?? []).map(({ object }) => object);
  const definitions = crds.filter(({ crd }) => crd.spec).map(({ crd }) => crd);
  return [...definitions, ...snapshot.list(OperatorGroups, namespace), ...subscriptions, ...instances].map(
    (object) => asWritten({ ...object }),
  );
}
