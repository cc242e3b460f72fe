import { useQuery } from '@tanstack/react-query';
import { blockersOf } from '../../actions/install/blockers.ts';
import { wishQueries } from '../../actions/install/extras.ts';
import { planInstall } from '../../actions/install/plan.ts';
import { checkAccess } from '../../actions/install/propose.ts';
import { completeRequest, installQueries, type InstallChoices } from '../../actions/install/request.ts';
import { isNamespaceName } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { PackageManifest } from '../../olm/types.ts';
import { useLastComplete, useSnapshot } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';

export type InstallReview = NonNullable<ReturnType<typeof useInstallReview>>;

/** The request with its defaults, its plan and what blocks it, kept current by watch. */
export function useInstallReview(manifest: PackageManifest, choices: InstallChoices) {
  const { client, activeNamespace } = useHost();
  const wide = useSnapshot(installQueries());
  // A restricted user starts in a namespace of their own, and may type one that nothing lists.
  const chosen = choices.namespace ?? (wide.onlyIn && (activeNamespace ?? wide.onlyIn[0]));
  const narrow = wide.onlyIn && chosen && isNamespaceName(chosen) ? installQueries(chosen) : [];
  const current = useSnapshot([...installQueries(), ...narrow, ...wishQueries(manifest)]);
  const live = useLastComplete(current, current.loading);
  const { snapshot } = live ?? current;

  const request = completeRequest(manifest, { ...choices, namespace: chosen }, snapshot);
  const seen = blockersOf(request, snapshot);
  const valid = live !== undefined && !seen.some(({ code }) => code === 'invalid-request');
  const access = useQuery({
    queryKey: ['install access', planInstall(request, snapshot, { gated: false }), request.wishes],
    queryFn: () => checkAccess(client, request, snapshot),
    enabled: valid,
    gcTime: 0,
  });
  if (!live) return undefined;
  return {
    live,
    request,
    plan: planInstall(request, snapshot, { gated: access.data?.gated ?? true, askIfManual: true }),
    blockers: [...seen, ...(access.data?.blockers ?? [])],
    concerns: access.data?.concerns ?? [],
    checking: valid && (current.loading || access.isPending),
    checkError: access.error
      ? messageOf(access.error)
      : live.main.state === 'stale'
        ? live.main.error
        : undefined,
    seesEverywhere: snapshot.sees(Subscriptions),
  };
}
