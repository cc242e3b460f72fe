import { Pods } from '../../../kube/kinds.ts';
import { nameOf, namespaceOf, type Pod } from '../../../kube/objects.ts';
import { imagesIn, type ImageUse } from '../../../olm/bundle/images.ts';
import { catalogHealth } from '../../../olm/classic/catalogHealth.ts';
import type { CheckedOperator } from '../../../olm/classic/installation.ts';
import type { Operator, OperatorName } from '../../../olm/classic/operators.ts';
import { CatalogSources, Subscriptions } from '../../../olm/kinds.ts';
import { sourceOf } from '../../../olm/sourceAdapters.ts';
import type { SourceObject } from '../../../olm/sources.ts';
import { troubleOf } from '../../../olm/status/podTrouble.ts';
import type { CatalogSource } from '../../../olm/types.ts';
import { sentences, t } from '../../../text/translate.ts';
import type { Examination } from '../../examination.ts';
import { finding, operatorKey, quote, subjectOf, type Finding } from '../../finding.ts';
import { isUnresolved } from '../../neighbourhood.ts';
import { CATALOG_POD, GLOBAL_CATALOG_NAMESPACES } from '../../queries.ts';
import { causeOfPod, causeOfRefusal } from '../running/pods.ts';
import { closedByPolicy } from './networkPolicies.ts';

const catalogPods = (exam: Examination, { namespace, name }: OperatorName, routine = false): Pod[] =>
  (exam.objects({ kind: Pods, namespace, labelSelector: CATALOG_POD, view: 'brief' }, routine) ?? []).filter(
    ({ metadata }) => metadata.labels?.[CATALOG_POD] === name && !metadata.deletionTimestamp,
  );

/** No pod runs a ClusterCatalog's image: catalogd unpacks it. */
export function imagesOfCatalog(exam: Examination, source: SourceObject): ImageUse[] {
  const { namespace, name, from, location = '' } = sourceOf(source);
  return imagesIn(
    namespace ? catalogPods(exam, { namespace, name }, true) : [],
    from === 'image' ? [location] : [],
  );
}

export function unreachableCatalog(
  exam: Examination,
  catalog: OperatorName,
  more: Partial<Pick<Finding, 'affects' | 'evidence'>> = {},
): Finding {
  const source = exam.snapshot.get(CatalogSources, catalog.name, catalog.namespace);
  const { message, connectionState } = source?.status ?? {};
  const pods = catalogPods(exam, catalog);
  const cause =
    pods.map((pod) => causeOfPod(exam, pod)).find(Boolean) ??
    pods.map((pod) => closedByPolicy(exam, pod)).find(Boolean) ??
    (source && message && /pods "[^"]*" is forbidden|admission webhook/.test(message)
      ? causeOfRefusal(catalog.name, message, quote(source, 'status.message', message))
      : undefined);
  const where = source?.spec.image ?? source?.spec.address;
  return finding(
    'catalog-unreachable',
    { kind: CatalogSources.kind, ...catalog },
    {
      message: sentences(
        t(
          'Catalog {{catalog}} does not answer. OLM resolves nothing in a namespace that sees it, even for operators from other catalogs.',
          { catalog: operatorKey(catalog) },
        ),
        cause?.message ?? message ?? (where && t('It is served from {{where}}.', { where })),
      ),
      remedy: sentences(
        cause?.remedy ?? t('Get its pod or address to answer.'),
        t('Remove the catalog only if no Subscription uses it.'),
      ),
      evidence: [
        ...(source
          ? quote(source, 'status.connectionState.lastObservedState', connectionState?.lastObservedState)
          : []),
        ...(cause?.evidence ?? []),
        ...(more.evidence ?? []),
      ],
      affects: more.affects,
    },
  );
}

/** A new catalog fails to connect until its pod has started. */
function isDown(exam: Examination, source: CatalogSource): boolean {
  const health = catalogHealth(source);
  if (health === 'ready' || source.metadata.deletionTimestamp) return false;
  const pods = catalogPods(exam, subjectOf(source));
  if (health === 'invalid' || pods.some((pod) => troubleOf(pod, exam.snapshot.now))) return true;
  const hasNoPod = health === 'failing' && Boolean(source.spec.address) && !source.spec.image;
  return (
    hasNoPod ||
    (source.status !== undefined &&
      [source, ...pods].every(({ metadata }) => exam.longAgo(metadata.creationTimestamp)))
  );
}

export function catalogsInScope({ snapshot, scope: { namespace } }: Examination): CatalogSource[] {
  const used = namespace
    ? snapshot.list(Subscriptions, namespace).map(({ spec }) => spec.sourceNamespace)
    : [];
  const seen = new Set([namespace, ...GLOBAL_CATALOG_NAMESPACES, ...used]);
  return snapshot.list(CatalogSources).filter((source) => !namespace || seen.has(namespaceOf(source)));
}

export function unreachableCatalogs(exam: Examination, operators: CheckedOperator[]): Finding[] {
  return catalogsInScope(exam)
    .filter((source) => isDown(exam, source))
    .map((source) => {
      const sees = ({ namespace, subscription }: Operator) =>
        [namespace, subscription?.spec.sourceNamespace, ...GLOBAL_CATALOG_NAMESPACES].includes(
          namespaceOf(source),
        );
      const affects = operators.filter((operator) => isUnresolved(operator) && sees(operator));
      return unreachableCatalog(exam, { namespace: namespaceOf(source), name: nameOf(source) }, { affects });
    });
}
