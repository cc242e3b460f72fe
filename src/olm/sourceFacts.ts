import { nameOf, namespaceOf, trueCondition, type KubeObject } from '../kube/objects.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { t } from '../text/translate.ts';
import { CATALOG_STATES, catalogHealth } from './catalogHealth.ts';
import { Subscriptions } from './kinds.ts';
import { isClusterCatalog, sourceKey, type Source, type SourceName, type SourceObject } from './sources.ts';
import { failureOf, isCurrent } from './v1/extensions.ts';
import { selectedCatalogs } from './v1/resolve.ts';
import { ClusterCatalogs, ClusterExtensions, V1_NAMESPACE } from './v1/types.ts';

const MINUTES = { h: 60, m: 1, s: 1 / 60 };

/** Go's spelling, as in `1h30m`. */
const minutesIn = (duration = '') =>
  [...duration.matchAll(/([\d.]{1,20})([hms])(?!s)/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * MINUTES[unit as keyof typeof MINUTES],
    0,
  ) || undefined;

export function sourceOf(object: SourceObject): Source {
  const shared = {
    object,
    key: sourceKey(object),
    name: nameOf(object),
    priority: object.spec.priority ?? 0,
  };
  if (!isClusterCatalog(object)) {
    const { spec, status } = object;
    return {
      ...shared,
      namespace: namespaceOf(object),
      title: spec.displayName || shared.name,
      state: CATALOG_STATES[catalogHealth(object)],
      detail: status?.message ?? status?.connectionState?.lastObservedState,
      location: spec.image ?? spec.address,
      pollMinutes: minutesIn(spec.updateStrategy?.registryPoll?.interval),
      lastPoll: status?.latestImageRegistryPoll,
    };
  }
  const { spec, status } = object;
  const failure = failureOf(object);
  const serving = trueCondition(object, 'Serving') !== undefined;
  const isOff = spec.availabilityMode === 'Unavailable';
  return {
    ...shared,
    namespace: V1_NAMESPACE,
    title: shared.name,
    state: isOff
      ? 'unknown'
      : failure
        ? serving
          ? 'warning'
          : 'failed'
        : serving && isCurrent(object)
          ? 'ready'
          : 'progressing',
    detail: isOff ? t('Switched off') : failure?.message,
    location: spec.source.image?.ref,
    pollMinutes: spec.source.image?.pollIntervalMinutes,
    lastPoll: status?.lastUnpacked,
  };
}

/** An extension that names no catalog may have come from any. */
export function dependentsOf({ namespace, name }: SourceName, snapshot: Snapshot): KubeObject[] {
  if (namespace !== V1_NAMESPACE)
    return snapshot
      .list(Subscriptions)
      .filter(({ spec }) => spec.source === name && spec.sourceNamespace === namespace);
  const catalogs = snapshot.list(ClusterCatalogs).filter((catalog) => nameOf(catalog) === name);
  return snapshot
    .list(ClusterExtensions)
    .filter(({ spec }) => selectedCatalogs(catalogs, spec.source.catalog?.selector).length > 0);
}
