import { useQueries, useQuery } from '@tanstack/react-query';
import { lifecycleReader } from '../../catalog/offerOf.ts';
import { ignoring } from '../../kube/transport.ts';
import { installationKey, type Installation } from '../../model/installation.ts';
import { openShiftVersion } from '../../olm/openshift/compatibility.ts';
import { ClusterVersions } from '../../olm/openshift/settings.ts';
import { supportOf, type Support } from '../../olm/openshift/support.ts';
import { groupBy } from '../../text/groupBy.ts';
import { useHost } from '../host.ts';

const STALE_MS = 600_000;

/** By `installationKey`, for those of which their catalog says something. Most catalogs do not. */
export function useSupport(installs: Installation[], now: number): Map<string, Support> {
  const host = useHost();
  const asked = [
    ...groupBy(
      installs.flatMap((install) => {
        const reader = lifecycleReader(host, install);
        return reader ? { ...reader, install } : [];
      }),
      ({ key = '' }) => key,
    ).values(),
  ];
  const lifecycles = useQueries({
    queries: asked.map(([{ key, read }]) => ({
      queryKey: ['lifecycle', key],
      queryFn: read,
      staleTime: STALE_MS,
      refetchInterval: STALE_MS,
      retry: false,
    })),
  }).map(({ data }) => data);
  const { data: openShift } = useQuery({
    queryKey: ['OpenShift version'],
    queryFn: async () =>
      openShiftVersion(await host.client.find(ClusterVersions, 'version').catch(ignoring(403))) ?? '',
    enabled: lifecycles.some(Boolean),
    staleTime: STALE_MS,
  });

  return new Map(
    asked.flatMap((same, index) =>
      same.flatMap(({ install }) => {
        const lifecycle = lifecycles[index];
        const support = lifecycle && supportOf(lifecycle, install.version, { openShift, now });
        return support ? [[installationKey(install), support] as const] : [];
      }),
    ),
  );
}
