import { findOffered } from '../../catalog/packageServer.ts';
import type { KubeClient } from '../../kube/client.ts';
import { Namespaces } from '../../kube/kinds.ts';
import { liveLookup } from '../../kube/lookup.ts';
import { namespaceOf, trueCondition } from '../../kube/objects.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { findChannel } from '../../model/package.ts';
import { diagnosisView } from '../../observer/diagnosis.ts';
import { readOnce } from '../../observer/readOnce.ts';
import { overlaps } from '../../olm/classic/operatorGroups.ts';
import { operatorsIn } from '../../olm/classic/operators.ts';
import { HELD_CSV } from '../../olm/gate.ts';
import { OperatorGroups, Subscriptions } from '../../olm/kinds.ts';
import { stop, type Concern } from '../../review/concern.ts';
import { ownedApis } from '../../review/providers.ts';
import { distinct } from '../../text/groupBy.ts';
import { sentences, someOf, t } from '../../text/translate.ts';
import type { InstallRequest } from './request.ts';

/** OLM's reasons for making no plan in a namespace. They may be out of date. */
export const complaintsIn = (snapshot: Snapshot, namespace: string): string[] =>
  distinct(
    snapshot
      .list(Subscriptions, namespace)
      .flatMap((subscription) =>
        ['ResolutionFailed', 'BundleUnpackFailed'].flatMap(
          (type) => trueCondition(subscription, type)?.message ?? [],
        ),
      ),
  ).filter((message) => !message.includes(HELD_CSV));

/** The doctor is asked only where OLM complains, and only what explains a complaint counts. */
export async function blockage(
  client: KubeClient,
  namespace: string,
  snapshot: Snapshot,
): Promise<Concern[]> {
  const complaints = complaintsIn(snapshot, namespace);
  if (complaints.length === 0) return [];
  const view = diagnosisView({ namespace, beyondOperators: false });
  const { findings } = await readOnce(view, { lookup: liveLookup(client), namespace });
  const blocked = t('OLM can install nothing in {{namespace}} for now.', { namespace });
  return findings
    .filter(
      ({ severity, evidence }) =>
        severity === 'error' && evidence.some(({ text }) => complaints.includes(text)),
    )
    .map(({ message, remedy }) => stop('namespace-blocked', sentences(blocked, message, remedy)));
}

/** Subscriptions with no CSV yet, whose channel provides one of the same APIs to the same namespaces. */
export async function comingProviders(
  client: KubeClient,
  { channel, namespace, targets }: InstallRequest,
  snapshot: Snapshot,
): Promise<Concern[]> {
  const ours = ownedApis(channel.bundle);
  if (ours.length === 0) return [];
  const coming = snapshot
    .list(OperatorGroups)
    .filter((group) => overlaps(group, namespace, targets))
    .flatMap((group) => operatorsIn(snapshot, namespaceOf(group)))
    .map(async ({ subscription, csv, name, namespace: where }) => {
      if (!subscription || csv || subscription.status?.installedCSV) return [];
      if ([subscription, snapshot.get(Namespaces, where)].some((each) => each?.metadata.deletionTimestamp))
        return [];
      // What its catalog cannot serve will not be installed either.
      const offer = await findOffered(client, subscription).catch(() => undefined);
      const theirs = ownedApis(findChannel(offer, subscription.spec.channel)?.bundle);
      const shared = ours.filter((api) => theirs.includes(api));
      const message = t(
        'Subscription {{name}} in {{namespace}} has not been installed yet, but will also provide {{apis}}. OLM lets only one of the two run.',
        { name, namespace: where, apis: someOf(shared, 3) },
      );
      return shared.length > 0 ? [stop('api-conflict', message)] : [];
    });
  return (await Promise.all(coming)).flat();
}
