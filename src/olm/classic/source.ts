import { namespaceOf } from '../../kube/objects.ts';
import { CatalogSources, Subscriptions } from '../kinds.ts';
import { CLUSTER, OperatorHubs, type OperatorHubConfig } from '../openshift/settings.ts';
import type { SourceAdapter } from '../sources.ts';
import type { CatalogSource } from '../types.ts';
import { CATALOG_STATES, catalogHealth } from './catalogHealth.ts';

const MINUTES = { h: 60, m: 1, s: 1 / 60 };

/** Go's spelling, as in `1h30m`. */
const minutesIn = (duration = '') =>
  [...duration.matchAll(/([\d.]{1,20})([hms])(?!s)/g)].reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * MINUTES[unit as keyof typeof MINUTES],
    0,
  ) || undefined;

export const classicSources: SourceAdapter<CatalogSource> = {
  kind: CatalogSources,
  dependentKind: Subscriptions,

  describe(object) {
    const { spec, status } = object;
    return {
      namespace: namespaceOf(object),
      displayName: spec.displayName,
      state: CATALOG_STATES[catalogHealth(object)],
      detail: status?.message ?? status?.connectionState?.lastObservedState,
      from: spec.image ? 'image' : 'address',
      location: spec.image ?? spec.address,
      secrets: spec.secrets,
      pollMinutes: minutesIn(spec.updateStrategy?.registryPoll?.interval),
      lastPoll: status?.latestImageRegistryPoll,
    };
  },

  dependentsOf: ({ namespace, name }, snapshot) =>
    snapshot
      .list(Subscriptions)
      .filter(({ spec }) => spec.source === name && spec.sourceNamespace === namespace),

  specOf({ title, from, location, secrets }, minutes) {
    const names = secrets.split(/[\s,]+/).filter(Boolean);
    return {
      sourceType: 'grpc',
      displayName: title || undefined,
      [from]: location,
      secrets: from === 'image' && names.length > 0 ? names : undefined,
      updateStrategy: minutes && { registryPoll: { interval: `${minutes}m` } },
    };
  },

  // Only OpenShift's default sources have one: its marketplace operator creates and deletes them.
  switchOf: (name, enabled) => ({
    kind: OperatorHubs,
    name: CLUSTER,
    patch({ spec }: OperatorHubConfig) {
      const others = spec?.sources?.filter((source) => source.name !== name) ?? [];
      return { spec: { sources: [...others, { name, disabled: !enabled }] } };
    },
  }),
};
