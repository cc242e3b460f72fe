import type { KubeClient } from '../../kube/client.ts';
import { Crds, kindDefinedBy, type Kind } from '../../kube/kinds.ts';
import { keyOf, nameOf, namespaceOf, type Crd, type Manifest } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { messageOf } from '../../kube/transport.ts';
import { packageOfCsv } from '../../olm/csv.ts';
import { ALL_NAMESPACES } from '../../olm/installModes.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { CONSOLE_QUERY } from '../../olm/openShift.ts';
import { targetsOf } from '../../olm/operatorGroups.ts';
import { csvsQuery, findOperator, type Operator } from '../../olm/operators.ts';
import { crdNamesOf, installedCsvs } from '../../olm/ownership.ts';
import type { Csv, Subscription } from '../../olm/types.ts';
import { EXTENSION_LABEL } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { readOperators } from '../readOperators.ts';
import { readCascade, type Cascade } from './cascade.ts';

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
  cascade: Cascade;
  crds: CrdUse[];
  seesEverywhere: boolean;
}

/** `knownCrds` names the CRDs of an operator whose CSV has already gone. */
export async function surveyOperator(
  client: KubeClient,
  namespace: string,
  name: string,
  knownCrds: string[] = [],
): Promise<Survey> {
  const snapshot = await readSnapshot(
    client,
    [csvsQuery(), { kind: OperatorGroups }, CONSOLE_QUERY],
    {},
    await readOperators(client, namespace),
  );
  const operator = findOperator(snapshot, namespace, name);
  const packageName = operator?.packageName ?? name;
  const subscriptions = snapshot
    .list(Subscriptions, namespace)
    .filter(({ spec }) => spec.name === packageName);
  const claimed = new Set(operator?.csvs.map(nameOf));
  const csvs = snapshot
    .list(Csvs, namespace)
    .filter((csv) => claimed.has(nameOf(csv)) || packageOfCsv(csv) === packageName);
  const others = installedCsvs(snapshot).filter((csv) => !csvs.includes(csv));
  const crdNames = [...new Set([...csvs.flatMap((csv) => crdNamesOf(csv, 'owned')), ...knownCrds])];
  const [cascade, crds] = await Promise.all([
    readCascade(client, csvs),
    Promise.all(crdNames.map((crdName) => useOf(client, crdName, namespace, others, snapshot))),
  ]);
  return {
    namespace,
    packageName,
    snapshot,
    operator,
    subscriptions,
    csvs,
    cascade,
    crds: crds.flat(),
    seesEverywhere: snapshot.sees(Csvs) && snapshot.sees(OperatorGroups),
  };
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
    return [{ crd, sharers, unread: messageOf(error) }];
  }
}
