import type { KubeClient } from '../kube/client.ts';
import { Deployments } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { Snapshot } from '../kube/snapshot.ts';
import { ignoring } from '../kube/transport.ts';
import { csvsQuery, operatorsIn, subscriptionsQuery } from '../olm/classic/operators.ts';
import { ClusterExtensions, EXTENSION_LABEL, packageOfExtension } from '../olm/v1/types.ts';
import type { Rbac } from '../review/evidence.ts';
import { accountOf } from '../review/rights/installed.ts';
import { loadRbac } from '../review/rights/load.ts';
import { Authorizer } from '../review/rights/rbac.ts';
import { reportOn, reportOnCsv, type RightsReport } from '../review/rights/report.ts';
import { t } from '../text/translate.ts';

export interface AuditedOperator extends RightsReport {
  package: string;
  namespace: string;
  /** Of its CSV or bundle. Null until one is installed. */
  installed: string | null;
}

export interface Audit {
  operators: AuditedOperator[];
  /** The kinds that could not be read everywhere. */
  unread: string[];
}

const unknown = (why: string): RightsReport => ({ clusterAdmin: null, summary: why, serviceAccounts: [] });

const listIfServed = async <T extends KubeObject>(client: KubeClient, query: Query<T>) =>
  (await client.list(query).catch(ignoring(404))) ?? [];

/** What each installed operator may do, in one namespace or in all. */
export async function auditOperators(client: KubeClient, namespace?: string): Promise<Audit> {
  const rbac = await loadRbac(client, namespace);
  const [classic, extensions] = await Promise.all([
    auditClassic(client, rbac, namespace),
    auditExtensions(client, rbac, namespace),
  ]);
  return {
    operators: [...classic, ...(extensions ?? [])].sort(
      (a, b) => a.namespace.localeCompare(b.namespace) || a.package.localeCompare(b.package),
    ),
    unread: extensions ? rbac.unread : [...rbac.unread, ClusterExtensions.kind],
  };
}

async function auditClassic(client: KubeClient, rbac: Rbac, namespace?: string): Promise<AuditedOperator[]> {
  const queries: Query[] = [subscriptionsQuery(namespace), { ...csvsQuery(namespace), view: undefined }];
  const snapshot = new Snapshot(
    await Promise.all(
      queries.map(async (query) => ({ kind: query.kind, objects: await listIfServed(client, query) })),
    ),
  );
  return operatorsIn(snapshot).map(({ packageName, name, namespace, csv }) => ({
    package: packageName ?? name,
    namespace,
    installed: csv ? nameOf(csv) : null,
    ...(csv ? reportOnCsv(csv, rbac) : unknown(t('Its rights are unknown until it has a CSV.'))),
  }));
}

/** Undefined if the user may not list them. */
async function auditExtensions(client: KubeClient, rbac: Rbac, namespace?: string) {
  const extensions = await listIfServed(client, { kind: ClusterExtensions }).catch(ignoring(403));
  if (!extensions) return undefined;
  const authorizer = new Authorizer(rbac);
  const audited = extensions
    .filter(({ spec }) => !namespace || spec.namespace === namespace)
    .map(async (extension): Promise<AuditedOperator> => {
      const labelSelector = `${EXTENSION_LABEL}=${nameOf(extension)}`;
      const deployments = await client
        .list({ kind: Deployments, namespace: extension.spec.namespace, labelSelector })
        .catch(ignoring(403));
      const accounts = new Map(
        deployments?.map((found) => [accountOf(found.spec), namespaceOf(found)] as const),
      );
      return {
        package: packageOfExtension(extension),
        namespace: extension.spec.namespace,
        installed: extension.status?.install?.bundle.name ?? null,
        ...(accounts.size > 0
          ? reportOn(
              [...accounts].map(([name, namespace]) => ({ namespace, name })),
              authorizer,
            )
          : unknown(t('Its rights are unknown, because no Deployment of it could be read.'))),
      };
    });
  return Promise.all(audited);
}
