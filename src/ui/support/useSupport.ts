import { useQueries, useQuery } from '@tanstack/react-query';
import { offerOfExtension } from '../../actions/extension/offerOf.ts';
import { ignoring } from '../../kube/transport.ts';
import { installationKey, type Installation } from '../../model/installation.ts';
import { isClassic } from '../../olm/classic/installation.ts';
import { openShiftVersion } from '../../olm/compatibility.ts';
import { ClusterVersions } from '../../olm/openShift.ts';
import { subscribedPackage } from '../../olm/operators.ts';
import { packageKey } from '../../olm/packages.ts';
import { supportOf, type Support } from '../../olm/support.ts';
import { isExtension } from '../../olm/v1/extensions.ts';
import { groupBy } from '../../text/groupBy.ts';
import { useHost, type Host } from '../host.ts';

const STALE_MS = 600_000;

/** Undefined where this host has no way to it. */
function lifecycleReader(host: Host, install: Installation) {
  if (isExtension(install)) {
    const { extension } = install;
    return { key: extension.metadata.uid, read: () => offerOfExtension(host, extension, 'lifecycle') };
  }
  const { fetchLifecycle } = host;
  const id = isClassic(install) && install.subscription && subscribedPackage(install.subscription);
  return id && fetchLifecycle && { key: packageKey(id), read: () => fetchLifecycle(id) };
}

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
