import type { KubeClient } from '../kube/client';
import { Deployments } from '../kube/kinds';
import { keyOf, nameOf, trueCondition } from '../kube/objects';
import { ignoring } from '../kube/transport';
import { chosenApproval } from '../olm/gate';
import {
  CatalogSources,
  Csvs,
  InstallPlans,
  OperatorGroups,
  PackageManifests,
  Subscriptions,
} from '../olm/kinds';
import { subscribedPackage } from '../olm/operators';
import { catalogKey, idOf, packageKey, versionsOf } from '../olm/packages';
import { holds, newestPlan } from '../olm/plans';
import type { Subscription } from '../olm/types';
import { note, refusal, type Concern } from '../review/concern';
import { objectId } from '../review/evidence';
import { neighbourChange } from '../review/review';
import { listOf, t } from '../text/translate';
import { gateSteps, readinessStep } from './gateSteps';
import { deletionsManagedByGit } from './gitOps';
import {
  findIntent,
  forgetIntent,
  intentName,
  saveIntent,
  stashOf,
  unfinishedRefusal,
  type IntentOf,
} from './intent';
import { loadReview } from './loadEvidence';
import type { Doomed, Plan, Proposal, Step } from './plan';
import { csvDeletionConcerns, heldUpgrades } from './removal/concerns';
import { holdsData } from './removal/csvCascade';
import { surveyOperator, type Survey } from './removal/survey';
import { goneFirst } from './uninstall';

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
      ]
    : [];
  return { plan, concerns: [...preflight, ...csvDeletionConcerns(old), ...deletionsManagedByGit(plan)] };
}

/** What the CSV owns directly and an admin may have edited. OLM makes the rest anew, and undoes edits to it. */
function isEditable({ kind, object: { metadata } }: Doomed): boolean {
  const generated = metadata.labels?.['olm.permissions.hash'] ?? metadata.annotations?.olmcahash;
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

function planReinstall(intent: IntentOf<'reinstall'>, { subscriptions, csvs, cascade }: Survey): Plan {
  const { namespace, packageName, subscription, csv, csvNames } = intent;
  const target = { namespace, subscription };
  const secret = intentName(packageName);
  const oldSubscriptions = subscriptions.map((object) => ({ kind: Subscriptions, object }));
  const oldCsvs = csvs.map((object) => ({ kind: Csvs, object }));
  const needsStash =
    oldSubscriptions.length > 0
      ? [{ step: 'settings', kind: stashOf(intent).kind, namespace, name: secret }]
      : [];
  const afterSubscription = goneFirst('old-subscription', oldSubscriptions);
  const stash: Step[] = oldSubscriptions.map(() => ({
    ...{
      name: 'settings',
      title: t('Keep its settings, and the edits to what its CSV owns, in a Secret'),
      do: 'stash',
      ...target,
      secret,
    },
    owned: cascade.objects.filter(isEditable),
  }));
  const [approval, upgrades] = gateSteps(target, { expect: 'install' });
  return {
    steps: [
      saveIntent(intent),
      ...stash,
      {
        name: 'old-subscription',
        title: t('Delete the Subscription'),
        do: 'delete',
        objects: oldSubscriptions,
        needs: needsStash,
      },
      {
        ...{
          name: 'old-csv',
          title: t('Delete the CSV, and all that it owns'),
          do: 'delete',
          objects: oldCsvs,
          needs: afterSubscription,
        },
        awaitGone: cascade.objects.filter(
          (doomed) => doomed.kind.kind !== 'APIService' && !holdsData(doomed),
        ),
      },
      {
        name: 'plans',
        title: t('Delete the plans that this leaves stale'),
        do: 'clear-plans',
        namespace,
        packageName,
        csvNames,
        needs: afterSubscription,
      },
      {
        name: 'subscription',
        title: t('Subscribe again, at {{csv}}', { csv }),
        do: 'resubscribe',
        ...target,
        secret,
        csv,
        needs: [...afterSubscription, ...goneFirst('old-csv', oldCsvs)],
      },
      approval,
      {
        name: 'edits',
        title: t('Put the edits back'),
        do: 'restore',
        ...target,
        secret,
        needs: approval.needs,
      },
      upgrades,
      readinessStep(target),
      forgetIntent(intent, stashOf(intent)),
    ],
  };
}

/** All that would keep OLM from installing it again, found while it still runs. */
async function obstacles(
  client: KubeClient,
  survey: Survey,
  subscription: Subscription,
  csv: string,
): Promise<Concern[]> {
  const { namespace, snapshot, subscriptions } = survey;
  const id = subscribedPackage(subscription);
  const [manifests, mayApprove, ...sourceLists] = await Promise.all([
    client.list({ kind: PackageManifests, namespace, name: id.name }),
    client.may({ verb: 'patch', kind: InstallPlans, namespace }),
    ...[...new Set([namespace, id.catalogNamespace])].map((where) =>
      client.list({ kind: CatalogSources, namespace: where }).catch(ignoring(403)),
    ),
  ]);
  const { status } = manifests.find((found) => packageKey(idOf(found)) === packageKey(id)) ?? {};
  const channel = status?.channels.find(
    ({ name }) => name === (subscription.spec.channel || status.defaultChannel),
  );
  const down = sourceLists
    .flatMap((list) => list ?? [])
    .filter((source) => source.status?.connectionState?.lastObservedState !== 'READY');
  const groups = snapshot.list(OperatorGroups, namespace);
  const blocked = blockedByOthers(snapshot.list(Subscriptions, namespace), subscription);
  const refusals: [string, string | false | undefined][] = [
    [
      'forbidden',
      !mayApprove &&
        t('Approving needs the permission to patch installplans in {{namespace}}, which you lack.', {
          namespace,
        }),
    ],
    [
      'catalog-unreachable',
      down.length > 0 &&
        t('Catalog {{names}} is not healthy, and OLM needs every catalog to answer.', {
          names: listOf(down.map(keyOf)),
        }),
    ],
    [
      'version-not-found',
      !(channel && versionsOf(channel).some(({ name }) => name === csv)) &&
        t('Catalog {{catalog}} no longer serves {{csv}} in its channel.', { catalog: catalogKey(id), csv }),
    ],
    [
      'operator-group',
      groups.length !== 1 &&
        t('{{namespace}} needs exactly one OperatorGroup, and has {{found}}.', {
          namespace,
          found: groups.length,
        }),
    ],
    [
      'duplicate-subscription',
      subscriptions.length > 1 &&
        t('Subscriptions {{names}} are for the same package; delete all but one.', {
          names: listOf(subscriptions.map(nameOf)),
        }),
    ],
    [
      'namespace-blocked',
      blocked && t('OLM cannot resolve this namespace: {{message}}', { message: blocked }),
    ],
  ];
  const upgrade =
    channel &&
    channel.currentCSV !== csv &&
    (chosenApproval(subscription) === 'Automatic'
      ? t('An upgrade towards {{head}} will follow at once.', { head: channel.currentCSV })
      : t('An upgrade towards {{head}} will follow, and wait for approval.', { head: channel.currentCSV }));
  return [
    ...refusals.flatMap(([code, message]) => (message ? [refusal(code, message)] : [])),
    ...(upgrade ? [note('upgrade-follows', upgrade)] : []),
  ];
}

/** A resolution error that names a neighbour which never got its version will outlast our Subscription. */
function blockedByOthers(all: Subscription[], ours: Subscription): string | undefined {
  const unresolved = all.filter((other) => other !== ours && !other.status?.currentCSV);
  const failure = all.map((subscription) => trueCondition(subscription, 'ResolutionFailed')).find(Boolean);
  const namesOther = (other: Subscription) =>
    new RegExp(`referenced by subscription ${nameOf(other)}(,|$)`).test(failure?.message ?? '');
  const lasting =
    failure?.reason === 'ErrorPreventedResolution' ||
    unresolved.length > 0 ||
    all.some((other) => other !== ours && namesOther(other));
  return lasting ? failure?.message : undefined;
}

/** The gate would stop only after the operator has been deleted, so the old plan of the same bundle is checked now. */
async function whatTheGateWouldSay(client: KubeClient, survey: Survey, csv: string): Promise<Concern[]> {
  const { snapshot, namespace, cascade, subscriptions } = survey;
  const plan = newestPlan(snapshot.list(InstallPlans, namespace).filter((found) => holds(found, csv)));
  const going = new Set(cascade.objects.map(({ object }) => objectId(object)));
  const review =
    plan &&
    (await loadReview(
      client,
      { ...plan, spec: { ...plan.spec, clusterServiceVersionNames: [csv] } },
      { going },
    ));
  const neighbours = snapshot
    .list(Subscriptions, namespace)
    .filter((other) => !subscriptions.includes(other));
  const carried = neighbours.some((other) => chosenApproval(other) === 'Manual')
    ? heldUpgrades(neighbours)
    : [];
  return [
    ...(review?.concerns.filter(({ level }) => level === 'stop') ?? [
      note(
        'unchecked',
        t(
          'OLM no longer keeps the plan of {{csv}}, so the bundle is checked only after the old install has gone.',
          { csv },
        ),
      ),
    ]),
    ...carried.map(neighbourChange),
  ];
}
