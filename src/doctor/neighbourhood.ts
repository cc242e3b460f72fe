import type { Kind } from '../kube/kinds.ts';
import { namespaceOf } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { checkedOperatorsIn, type CheckedOperator } from '../olm/classic/installation.ts';
import { Csvs, InstallPlans, PackageManifests, Subscriptions } from '../olm/kinds.ts';
import { subscribedPackage, type Operator } from '../olm/operators.ts';
import { idOf, packageKey } from '../olm/packages.ts';
import { isPlanRunning } from '../olm/status/installPlan.ts';
import type { Channel, PackageManifest, Subscription } from '../olm/types.ts';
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

/** What its CSV lacks may be the plan's to create, if that still runs or cannot be read. */
export const awaitsPlan = ({ plan, checks }: CheckedOperator): boolean =>
  isPlanRunning(plan) || checks.csv.some(({ state }) => state === 'unknown');

/** The package as every catalog in sight offers it. */
export const offersOf = (exam: Examination, { namespace, subscription }: Subscribed, routine = false) =>
  exam.objects({ kind: PackageManifests, namespace, name: subscription.spec.name, view: 'brief' }, routine);

/** The package as the Subscription's own catalog offers it. It is asked for once, however many subscribe to it. */
export function offerOf(
  exam: Examination,
  operator: Subscribed,
  routine = false,
): PackageManifest | undefined {
  const id = subscribedPackage(operator.subscription);
  const ownCatalog = (offers?: PackageManifest[]) =>
    offers?.find((offer) => packageKey(idOf(offer)) === packageKey(id));
  return ownCatalog(
    exam.snapshot.sees(Subscriptions)
      ? exam.objects(
          { kind: PackageManifests, namespace: id.catalogNamespace, name: id.name, view: 'brief' },
          routine,
        )
      : offersOf(exam, operator, routine),
  );
}

export const followedChannel = ({ status }: PackageManifest, { spec }: Subscription): Channel | undefined =>
  status.channels.find(({ name }) => name === (spec.channel || status.defaultChannel));
