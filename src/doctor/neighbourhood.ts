import type { Kind } from '../kube/kinds.ts';
import { nameOf, namespaceOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { findChannel, packageKey, type Channel, type Package } from '../model/package.ts';
import { checkedOperatorsIn, type CheckedOperator } from '../olm/classic/installation.ts';
import { subscribedPackage, type Operator } from '../olm/classic/operators.ts';
import { packageOfManifest } from '../olm/classic/package.ts';
import { holds, newestPlan } from '../olm/classic/plans.ts';
import { isPlanRunning } from '../olm/classic/status/installPlan.ts';
import { Csvs, InstallPlans, PackageManifests, Subscriptions } from '../olm/kinds.ts';
import type { InstallPlan, Subscription } from '../olm/types.ts';
import { distinct } from '../text/groupBy.ts';
import type { Examination } from './examination.ts';

export type Subscribed = CheckedOperator & { subscription: Subscription };

/** The operators of one namespace, which OLM resolves as one unit. */
export interface Neighbourhood {
  namespace: string;
  operators: CheckedOperator[];
  subscribed: Subscribed[];
  /** By the name of the Subscription. */
  named: Map<string, Subscribed>;
}

/** Those with an operator or a plan, in order. */
export const namespacesInUse = (snapshot: Snapshot, onlyIn: string | undefined): string[] =>
  distinct(
    [Subscriptions, Csvs, InstallPlans].flatMap((kind: Kind) => snapshot.list(kind, onlyIn).map(namespaceOf)),
  ).sort();

export function neighbourhoodOf(snapshot: Snapshot, namespace: string): Neighbourhood {
  const operators = checkedOperatorsIn(snapshot, namespace).sort((a, b) => (a.name < b.name ? -1 : 1));
  const subscribed = operators.filter(
    (operator): operator is Subscribed => operator.subscription !== undefined,
  );
  return {
    namespace,
    operators,
    subscribed,
    named: new Map(subscribed.map((operator) => [operator.name, operator])),
  };
}

export const isUnresolved = ({ subscription }: Operator): boolean =>
  subscription !== undefined && !subscription.status?.currentCSV;

/** The plan that its CSV depends on. The Subscription moves on to the next one while that is still unfinished. */
export function planBehind(
  { snapshot }: Examination,
  { plan, csv, namespace }: Operator,
): InstallPlan | undefined {
  if (!csv || csv.status?.phase === 'Succeeded') return plan;
  const own = newestPlan(snapshot.list(InstallPlans, namespace).filter((found) => holds(found, nameOf(csv))));
  return own?.spec.approved && own.status?.phase && own.status.phase !== 'Complete' ? own : plan;
}

/** What its CSV lacks may be the plan's to create, if that still runs or cannot be read. */
export const awaitsPlan = (exam: Examination, operator: CheckedOperator): boolean =>
  isPlanRunning(planBehind(exam, operator)) || operator.checks.csv.some(({ state }) => state === 'unknown');

const packagesNamed = (exam: Examination, name: string, namespace: string, routine: boolean) =>
  exam.objects({ kind: PackageManifests, namespace, name, view: 'brief' }, routine)?.map(packageOfManifest);

/** The package as every catalog in sight offers it. */
export const offersOf = (exam: Examination, { namespace, subscription }: Subscribed) =>
  packagesNamed(exam, subscription.spec.name, namespace, false);

/** The package as the Subscription's own catalog offers it. It is asked for once, however many subscribe to it. */
export function offerOf(exam: Examination, operator: Subscribed, routine = false): Package | undefined {
  const id = subscribedPackage(operator.subscription);
  const namespace = exam.snapshot.sees(Subscriptions) ? id.catalogNamespace : operator.namespace;
  return packagesNamed(exam, id.name, namespace, routine)?.find(
    (offer) => packageKey(offer) === packageKey(id),
  );
}

export const followedChannel = (offer: Package, { spec }: Subscription): Channel | undefined =>
  findChannel(offer, spec.channel);
