import { Deployments, Events, Pods } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type KubeEvent, type KubeObject } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import { isCopied } from '../olm/classic/csv.ts';
import { csvsQuery } from '../olm/classic/operators.ts';
import { intentsQuery } from '../olm/intents.ts';
import { CatalogSources, Csvs, PACKAGE_API_QUERY } from '../olm/kinds.ts';
import { MARKETPLACE } from '../olm/openshift/settings.ts';
import type { Csv } from '../olm/types.ts';
import { ClusterCatalogs, ClusterExtensions, EXTENSION_LABEL } from '../olm/v1/types.ts';
import { t } from '../text/translate.ts';
import type { Examination } from './examination.ts';
import { quote, type Quote } from './finding.ts';

export const OLM_PROGRAMS = ['olm-operator', 'catalog-operator', 'packageserver'];

export const CATALOG_POD = 'olm.catalogSource';

export const UNPACK_REF = 'operatorframework.io/bundle-unpack-ref';

const labelSelector = `app in (${OLM_PROGRAMS.join()})`;

const V1_SELECTOR = 'app.kubernetes.io/name in (operator-controller,catalogd)';

/** What the doctor reads all the time, besides what an operator's status needs. */
export const doctorQueries = (namespace?: string): Query[] => [
  intentsQuery(namespace),
  { kind: CatalogSources },
  { kind: ClusterCatalogs },
  { kind: ClusterExtensions },
  { kind: Deployments, namespace, labelSelector: EXTENSION_LABEL, view: 'brief' },
  { kind: Deployments, labelSelector: V1_SELECTOR, view: 'brief' },
  PACKAGE_API_QUERY,
  { kind: Deployments, labelSelector, view: 'brief' },
  { kind: Pods, labelSelector, view: 'brief' },
  { kind: Pods, labelSelector: V1_SELECTOR, view: 'brief' },
];

/** Where upstream OLM and OpenShift keep the catalogs that every namespace sees. */
export const GLOBAL_CATALOG_NAMESPACES = ['olm', MARKETPLACE];

/** Every install in the cluster, also when only one namespace is being diagnosed. */
export function csvsEverywhere(exam: Examination): Csv[] | undefined {
  const csvs = exam.snapshot.sees(Csvs) ? exam.snapshot.list(Csvs) : exam.objects(csvsQuery(), true);
  return csvs?.filter((csv) => !isCopied(csv));
}

/** Oldest first. By default, the warnings. */
export function eventsAbout(
  exam: Examination,
  object: KubeObject,
  field: 'type' | 'reason' = 'type',
  value = 'Warning',
): KubeEvent[] {
  const query = { kind: Events, namespace: namespaceOf(object), fieldSelector: `${field}=${value}` };
  return (exam.objects(query) ?? [])
    .filter(
      ({ [field]: found, involvedObject }) =>
        found === value && involvedObject?.kind === object.kind && involvedObject.name === nameOf(object),
    )
    .sort((a, b) => (a.lastTimestamp ?? '').localeCompare(b.lastTimestamp ?? ''));
}

export const quoteEvent = (object: KubeObject, { reason, message }: KubeEvent): Quote[] =>
  quote(object, t('event {{reason}}', { reason }), message);

/** The newest warning of each kind about an object. */
export function warningsAbout(exam: Examination, object: KubeObject): Quote[] {
  const newest = new Map(eventsAbout(exam, object).map((event) => [event.reason, event]));
  return [...newest.values()].flatMap((event) => quoteEvent(object, event));
}
