import { findOffered } from '../../catalog/packageServer.ts';
import type { Cascade } from '../../engine/cascade.ts';
import type { KubeClient } from '../../kube/client.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { keyOf, nameOf, trueCondition } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { catalogKey, findChannel } from '../../model/package.ts';
import { diagnosisView, findInstallation } from '../../observer/diagnosis.ts';
import { readOnce } from '../../observer/readOnce.ts';
import { catalogHealth } from '../../olm/classic/catalogHealth.ts';
import { subscribedPackage } from '../../olm/classic/operators.ts';
import { holds, newestPlan } from '../../olm/classic/plans.ts';
import { isPlanRunning } from '../../olm/classic/status/installPlan.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { CatalogSources, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../../olm/types.ts';
import { note, refusal, stop, type Concern, type ConcernCode } from '../../review/concern.ts';
import { objectId } from '../../review/evidence.ts';
import { loadReview } from '../../review/load.ts';
import { neighbourChange } from '../../review/review.ts';
import { listOf, t } from '../../text/translate.ts';
import { heldUpgrades, olmDownRefusal } from '../removal/concerns.ts';
import type { Survey } from '../removal/survey.ts';

/** All that would keep OLM from installing it again, found while it still runs. */
export async function obstacles(
  client: KubeClient,
  survey: Survey,
  subscription: Subscription,
  csv: string,
): Promise<Concern[]> {
  const { namespace, snapshot, subscriptions } = survey;
  const id = subscribedPackage(subscription);
  const [offer, mayApprove, ...sourceLists] = await Promise.all([
    findOffered(client, subscription),
    client.may({ verb: 'patch', kind: InstallPlans, namespace }),
    ...[...new Set([namespace, id.catalogNamespace])].map((where) =>
      client.list({ kind: CatalogSources, namespace: where }).catch(ignoring(403)),
    ),
  ]);
  const channel = findChannel(offer, subscription.spec.channel);
  const down = sourceLists
    .flatMap((list) => list ?? [])
    .filter((source) => catalogHealth(source) !== 'ready');
  const groups = snapshot.list(OperatorGroups, namespace);
  const blocked = blockedByOthers(snapshot.list(Subscriptions, namespace), subscription);
  const refusals: [ConcernCode, string | false | undefined][] = [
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
      !channel?.entries.some(({ name }) => name === csv) &&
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
    channel.head !== csv &&
    (chosenApproval(subscription) === 'Automatic'
      ? t('An upgrade towards {{head}} will follow at once.', { head: channel.head })
      : t('An upgrade towards {{head}} will follow, and wait for approval.', { head: channel.head }));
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
export async function whatTheGateWouldSay(
  client: KubeClient,
  survey: Survey,
  csv: string,
  cascade: Cascade,
): Promise<Concern[]> {
  const { snapshot, namespace, subscriptions } = survey;
  const plan = planOf(survey, csv);
  const going = new Set(cascade.objects.map(({ object }) => objectId(object)));
  const review =
    plan &&
    (await loadReview(
      liveLookup(client),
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

export const planOf = ({ snapshot, namespace }: Survey, csv: string): InstallPlan | undefined =>
  newestPlan(snapshot.list(InstallPlans, namespace).filter((found) => holds(found, csv)));

/** What the doctor knows that speaks against deleting the operator now. */
export async function diagnosedObstacles(
  client: KubeClient,
  { namespace, operator }: Survey,
): Promise<Concern[]> {
  const view = diagnosisView({ namespace, beyondOperators: false });
  const examined = await readOnce(view, { lookup: liveLookup(client), namespace });
  const health = operator && findInstallation(examined, { namespace, name: operator.name })?.health;
  const isUpgrading = operator?.csv && (operator.csvs.length > 1 || isPlanRunning(operator.plan));
  return [
    ...olmDownRefusal(examined.findings),
    ...(isUpgrading && health?.state === 'progressing'
      ? [
          refusal(
            'upgrade-running',
            t('OLM is upgrading it now. Try again once that has succeeded or failed.'),
          ),
        ]
      : []),
  ];
}

/** A reinstall approves its plan, which must not stand in for the first approval of a Manual install. */
export function unapproved({ csvs, operator }: Survey, subscription: Subscription, csv: string): Concern[] {
  const wasApproved = csvs.length > 0 || subscription.status?.installedCSV || operator?.plan?.spec.approved;
  return wasApproved || chosenApproval(subscription) === 'Automatic'
    ? []
    : [stop('unapproved', t('Nobody has approved {{csv}} yet, and this would install it.', { csv }))];
}
