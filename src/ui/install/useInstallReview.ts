import { useQuery } from '@tanstack/react-query';
import { blockersOf } from '../../actions/install/blockers.ts';
import { wishQueries } from '../../actions/install/extras.ts';
import { complaintsIn } from '../../actions/install/neighbours.ts';
import { planInstall } from '../../actions/install/plan.ts';
import { draftResolved } from '../../actions/install/propose.ts';
import { completeRequest, installQueries, type InstallRequest } from '../../actions/install/request.ts';
import { proposalOf } from '../../engine/proposal.ts';
import type { InstallChoices, RequestOf } from '../../engine/request.ts';
import { isNamespaceName, keyOf } from '../../kube/objects.ts';
import { messageOf } from '../../kube/transport.ts';
import { catalogKey } from '../../model/package.ts';
import type { ClassicPackage } from '../../olm/classic/package.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { useLastComplete, useSnapshot } from '../cluster/useSnapshot.ts';
import { useHost } from '../host.ts';

export type InstallReview = NonNullable<ReturnType<typeof useInstallReview>>;

/** The request with its defaults, its plan and what blocks it, kept current by watch. */
export function useInstallReview(offer: ClassicPackage, choices: InstallChoices) {
  const host = useHost();
  const { activeNamespace } = host;
  const wide = useSnapshot(installQueries());
  // A restricted user starts in a namespace of their own, and may type one that nothing lists.
  const chosen = choices.namespace ?? (wide.onlyIn && (activeNamespace ?? wide.onlyIn[0]));
  const narrow = wide.onlyIn && chosen && isNamespaceName(chosen) ? installQueries(chosen) : [];
  const current = useSnapshot([...installQueries(), ...narrow, ...wishQueries(offer)]);
  const live = useLastComplete(current, current.loading);
  const { snapshot } = live ?? current;

  const request = completeRequest(offer, { ...choices, namespace: chosen }, snapshot);
  const seen = blockersOf(request, snapshot);
  const valid = live !== undefined && !seen.some(({ code }) => code === 'invalid-request');
  const order = orderOf(request);
  const outline = planInstall(request, snapshot, { gated: true, askIfManual: true });
  // What the proposal says of other Subscriptions changes with these.
  const neighbours = [
    complaintsIn(snapshot, request.namespace),
    snapshot
      .list(Subscriptions)
      .filter(({ status }) => !status?.installedCSV)
      .map(keyOf),
  ];
  const access = useQuery({
    queryKey: [
      'install proposal',
      order,
      outline,
      request.wishes,
      neighbours,
      seen.map(({ message }) => message),
    ],
    queryFn: () => proposalOf(host, (context) => draftResolved(context, { request, snapshot }, order), order),
    enabled: valid,
    gcTime: 0,
    structuralSharing: false,
  });
  if (!live) return undefined;
  return {
    live,
    request,
    outline,
    proposal: access.data,
    blockers: seen,
    checking: valid && (current.loading || access.isPending),
    checkError: access.error
      ? messageOf(access.error)
      : live.main.state === 'stale'
        ? live.main.error
        : undefined,
    seesEverywhere: snapshot.sees(Subscriptions),
  };
}

/** With every default spelt out, so that the engine plans what the form shows. */
const orderOf = ({
  offer,
  namespace,
  channel,
  entry,
  mode,
  targets,
  approval,
  extras,
}: InstallRequest): RequestOf<'install'> => ({
  action: 'install',
  ...{ packageName: offer.name, catalog: catalogKey(offer), namespace },
  ...{ channel: channel.name, csv: entry.name, mode, watched: targets, approval, extras },
  askIfManual: true,
});
