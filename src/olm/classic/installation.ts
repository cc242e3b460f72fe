import { keyOf, nameOf } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { Installation } from '../../model/installation.ts';
import { catalogKey, titleOf } from '../../model/package.ts';
import { verdict, type Check } from '../../model/state.ts';
import { distinct, groupBy } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';
import { consolePluginsOf, offeredApisOf } from '../bundle/wishes.ts';
import { Csvs, OperatorGroups } from '../kinds.ts';
import { maxOpenShiftVersion } from '../openshift/compatibility.ts';
import { checkWorkloads } from '../status/workloads.ts';
import type { Csv } from '../types.ts';
import { imagesOf, isCopied, packageOfCsv } from './csv.ts';
import { targetsOf } from './operatorGroups.ts';
import {
  homeNamespaceOf,
  operatorsIn,
  podsOfOperator,
  subscribedPackage,
  type Operator,
} from './operators.ts';
import { checkApis } from './status/apis.ts';
import { checkCsv, isSymptom } from './status/csv.ts';
import { checkInstallPlan, isPlanRunning } from './status/installPlan.ts';
import { checkOperatorGroup, checkSubscription } from './status/subscription.ts';

/** An installation of classic OLM, with its objects. */
export interface CheckedOperator extends Installation, Operator {
  olm: 'classic';
  checks: Record<'subscription' | 'plan' | 'csv' | 'apis' | 'workloads', Check[]>;
}

export const isClassic = <T extends Installation>(found: T): found is T & CheckedOperator => 'csvs' in found;

const describedBy = (csv: Csv | undefined) => ({
  version: csv?.spec.version,
  release: csv && { name: nameOf(csv), object: csv, maxOpenShift: maxOpenShiftVersion(csv.metadata) },
  apis: csv ? offeredApisOf(csv) : [],
  provider: { csv: csv && keyOf(csv) },
  consolePlugins: csv ? consolePluginsOf(csv.metadata) : [],
});

export function checkOperator(operator: Operator, snapshot: Snapshot): CheckedOperator {
  const { subscription, plan, csv, csvs, namespace } = operator;
  const checks = {
    subscription: [...checkOperatorGroup(operator, snapshot), ...checkSubscription(operator, snapshot)],
    plan: checkInstallPlan(operator, snapshot),
    csv: checkCsv(operator, snapshot),
    apis: checkApis(operator, snapshot),
    workloads: checkWorkloads(operator, snapshot),
  };
  const parts = [...checks.apis, ...checks.workloads];
  const ofVersion = isSymptom(csv) ? [...parts, ...checks.csv] : [...checks.csv, ...parts];
  const running = csvs.length === 1 && ofVersion.every(({ state }) => state === 'ready');
  return {
    olm: 'classic',
    ...operator,
    ...describedBy(csv),
    catalog: subscription && catalogKey(subscribedPackage(subscription)),
    targets: distinct(snapshot.list(OperatorGroups, namespace).flatMap(targetsOf)),
    pods: podsOfOperator(snapshot, operator),
    images: csvs.flatMap(imagesOf),
    checks,
    progress: [...checks.subscription, ...checks.plan, ...ofVersion],
    running,
    settled: running && !isPlanRunning(plan),
  };
}

/** OLM's package server is a CSV too, but counts as part of OLM. */
const isPartOfOlm = ({ subscription, name }: Operator) => !subscription && /^packageserver(\.v|$)/.test(name);

export const checkedOperatorsIn = (snapshot: Snapshot, namespace?: string): CheckedOperator[] =>
  operatorsIn(snapshot, namespace)
    .filter((operator) => !isPartOfOlm(operator))
    .map((operator) => checkOperator(operator, snapshot));

/** Operators as the copies of their CSVs tell of them. A copy has the CSV's phase, which does not show that pods run. */
export function operatorsFromCopies(snapshot: Snapshot, targets: string[]): Installation[] {
  const copies = snapshot.list(Csvs).filter(isCopied);
  const keyOfOriginal = (csv: Csv, name = nameOf(csv)) => `${homeNamespaceOf(csv)}/${name}`;
  const replaced = new Set(copies.map((csv) => keyOfOriginal(csv, csv.spec.replaces ?? '')));
  return [...groupBy(copies, (csv) => keyOfOriginal(csv))]
    .filter(([key]) => !replaced.has(key))
    .map(([, same]) => {
      const [csv] = same;
      const [name, namespace, phase] = [nameOf(csv), homeNamespaceOf(csv), csv.status?.phase ?? 'Pending'];
      const state = phase === 'Succeeded' ? 'unknown' : phase === 'Failed' ? 'failed' : 'progressing';
      const watched = targets.filter((target) => same.some(({ metadata }) => metadata.namespace === target));
      const message = t('It runs in {{namespace}}, which you may not read. OLM reports it as {{phase}}.', {
        namespace,
        phase,
      });
      return {
        olm: 'classic',
        name,
        namespace,
        title: titleOf(name, csv.spec),
        packageName: packageOfCsv(csv),
        ...describedBy(csv),
        targets: watched.length > 0 ? watched : targets,
        pods: [],
        images: [],
        progress: [{ kind: Csvs.kind, name, ...verdict(state, message) }],
        running: false,
        settled: false,
        outOfSight: true,
      };
    });
}
