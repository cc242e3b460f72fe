import { nameOf, trueCondition } from '../../kube/objects.ts';
import type { State } from '../../model/state.ts';
import { t } from '../../text/translate.ts';
import type { SourceAdapter } from '../sources.ts';
import { failureOf, isCurrent } from './extensions.ts';
import { selectedCatalogs } from './resolve.ts';
import { ClusterCatalogs, ClusterExtensions, type ClusterCatalog } from './types.ts';

function stateOf(catalog: ClusterCatalog): State {
  const isServing = trueCondition(catalog, 'Serving') !== undefined;
  if (failureOf(catalog)) return isServing ? 'warning' : 'failed';
  return isServing && isCurrent(catalog) ? 'ready' : 'progressing';
}

export const v1Sources: SourceAdapter<ClusterCatalog> = {
  kind: ClusterCatalogs,
  dependentKind: ClusterExtensions,

  describe(object) {
    const { spec, status } = object;
    const enabled = spec.availabilityMode !== 'Unavailable';
    return {
      enabled,
      state: enabled ? stateOf(object) : 'unknown',
      detail: enabled ? failureOf(object)?.message : t('Switched off'),
      from: 'image',
      location: spec.source.image?.ref,
      pollMinutes: spec.source.image?.pollIntervalMinutes,
      lastPoll: status?.lastUnpacked,
    };
  },

  // An extension that names no catalog may have come from any.
  dependentsOf({ name }, snapshot) {
    const catalogs = snapshot.list(ClusterCatalogs).filter((catalog) => nameOf(catalog) === name);
    return snapshot
      .list(ClusterExtensions)
      .filter(({ spec }) => selectedCatalogs(catalogs, spec.source.catalog?.selector).length > 0);
  },

  specOf: ({ location: ref }, pollIntervalMinutes) => ({
    source: { type: 'Image', image: { ref, pollIntervalMinutes } },
  }),

  switchOf: (name, enabled) => ({
    kind: ClusterCatalogs,
    name,
    patch: () => ({ spec: { availabilityMode: enabled ? 'Available' : 'Unavailable' } }),
  }),
};
