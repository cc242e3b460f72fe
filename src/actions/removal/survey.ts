import { intentOf } from '../../engine/intent.ts';
import type { ClusterReader } from '../../engine/proposal.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Crds, kindDefinedBy, type Kind } from '../../kube/kinds.ts';
import { keyOf, nameOf, namespaceOf, type Crd, type Manifest } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { ApiError, messageOf } from '../../kube/transport.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { ALL_NAMESPACES } from '../../olm/bundle/installModes.ts';
import { installedAlongside, packageOfCsv } from '../../olm/classic/csv.ts';
import { targetsOf } from '../../olm/classic/operatorGroups.ts';
import { csvsQuery, findOperator, type Operator } from '../../olm/classic/operators.ts';
import { crdNamesOf, installedCsvs } from '../../olm/classic/ownership.ts';
import { packageByName, stepsOf } from '../../olm/classic/plans.ts';
import { isStepDone } from '../../olm/classic/status/installPlan.ts';
import type { PackageIn, UnfinishedAction } from '../../olm/intents.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { CONSOLE_QUERY } from '../../olm/openshift/settings.ts';
import type { Csv, Subscription } from '../../olm/types.ts';
import { EXTENSION_LABEL } from '../../olm/v1/types.ts';
import { distinct } from '../../text/groupBy.ts';
import { t } from '../../text/translate.ts';

export interface CrdUse {
  crd: Crd;
  kind?: Kind;
  /** Other installs that own or require it, as `namespace/name`. */
  sharers: string[];
  /** Absent, with the reason in `unread`, if they could not be listed. */
  instances?: { object: Manifest; watched: boolean; spared: boolean }[];
  unread?: string;
}

/** What an operator consists of, and what hangs on it. Uninstall and reinstall both start from this. */
export interface Survey {
  namespace: string;
  packageName: string;
  snapshot: Snapshot;
  operator?: Operator;
  subscriptions: Subscription[];
  csvs: Csv[];
  unfinished?: UnfinishedAction;
  /** The names of CRDs that only an intent ties to it. */
  unproven: string[];
  crds: CrdUse[];
  seesEverywhere: boolean;
}

export async function surveyOperator(
  context: ClusterReader,
  namespace: string,
  name: string,
): Promise<Survey> {
  const { client } = context;
  const snapshot = await readSnapshot(
    client,
    [csvsQuery(), { kind: OperatorGroups }, { kind: Crds, view: 'metadata' }, CONSOLE_QUERY],
    {},
    await readNamespace(client, namespace),
  );
  const operator = findOperator(snapshot, namespace, name);
  const packageName = operator?.packageName ?? name;
  const unfinished = await context.unfinished({ namespace, packageName });
  const subscriptions = snapshot
    .list(Subscriptions, namespace)
    .filter(({ spec }) => spec.name === packageName);
  const claimed = new Set(operator?.csvs.map(nameOf));
  const csvs = snapshot
    .list(Csvs, namespace)
    .filter((csv) => claimed.has(nameOf(csv)) || packageOfCsv(csv) === packageName);
  const others = installedCsvs(snapshot).filter((csv) => !csvs.includes(csv));
  const proven =
    csvs.length > 0
      ? distinct(csvs.flatMap((csv) => crdNamesOf(csv, 'owned')))
      : crdsWithoutCsv(snapshot, { namespace, packageName }, subscriptions);
  const saved = csvs.length > 0 ? undefined : intentOf(unfinished, 'uninstall')?.crdNames;
  const crds = (
    await Promise.all((saved ?? proven).map((crd) => useOf(client, crd, namespace, others, snapshot)))
  ).flat();
  return {
    ...{ namespace, packageName, snapshot, operator, unfinished, subscriptions, csvs, crds },
    unproven: crds.map(({ crd }) => nameOf(crd)).filter((crd) => !proven.includes(crd)),
    seesEverywhere: snapshot.sees(Csvs) && snapshot.sees(OperatorGroups),
  };
}

/** By what OLM noted on them, and by the plans that ran. */
function crdsWithoutCsv(
  snapshot: Snapshot,
  { namespace, packageName }: PackageIn,
  subscriptions: Subscription[],
): string[] {
  const versions = subscriptions.flatMap(({ status }) => [status?.installedCSV, status?.currentCSV]);
  const isOwn = (csvName = '') => versions.includes(csvName) || packageByName(csvName) === packageName;
  const marked = snapshot
    .list(Crds)
    .filter(
      (crd) =>
        `operators.coreos.com/${packageName}.${namespace}` in (crd.metadata.labels ?? {}) ||
        installedAlongside(crd).some(
          (place) => place.startsWith(`${namespace}/`) && isOwn(place.split('/')[1]),
        ),
    );
  const planned = snapshot
    .list(InstallPlans, namespace)
    .flatMap(stepsOf)
    .filter((step) => isOwn(step.resolving) && step.resource.kind === Crds.kind && isStepDone(step));
  return distinct([...marked.map(nameOf), ...planned.map(({ resource }) => resource.name)]);
}

function watches(snapshot: Snapshot, installedIn: string, namespace: string): boolean {
  const targets = snapshot.list(OperatorGroups, installedIn).flatMap(targetsOf);
  return !namespace || targets.includes(ALL_NAMESPACES) || targets.includes(namespace);
}

async function useOf(
  client: KubeClient,
  name: string,
  namespace: string,
  others: Csv[],
  snapshot: Snapshot,
): Promise<CrdUse[]> {
  const owners = others.filter((csv) => crdNamesOf(csv, 'owned').includes(name));
  const sharers = [...owners, ...others.filter((csv) => crdNamesOf(csv, 'required').includes(name))].map(
    keyOf,
  );
  let crd: Crd = { apiVersion: Crds.apiVersion, kind: Crds.kind, metadata: { name } };
  try {
    const found = await client.find(Crds, name);
    if (!found) return [];
    crd = found;
    const extension = crd.metadata.labels?.[EXTENSION_LABEL];
    if (extension) sharers.push(extension);
    const kind = kindDefinedBy(crd);
    if (!kind) return [{ crd, sharers, unread: t('none of its versions is served') }];
    const instances = (await client.list({ kind })).map((object) => ({
      object,
      watched: watches(snapshot, namespace, namespaceOf(object)),
      spared: owners.some((owner) => watches(snapshot, namespaceOf(owner), namespaceOf(object))),
    }));
    return [{ crd, kind, sharers, instances }];
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return [{ crd, sharers, unread: messageOf(error) }];
  }
}
