import type { Extras, InstallChoices } from '../../engine/request.ts';
import { Namespaces } from '../../kube/kinds.ts';
import { namespaceOf } from '../../kube/objects.ts';
import type { Query } from '../../kube/query.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import type { InstallMode } from '../../model/bundle.ts';
import { channelOf, type Channel, type ChannelEntry } from '../../model/package.ts';
import { missingMode, modeOf, supportedModes, targetsFor } from '../../olm/bundle/installModes.ts';
import { suggestedNamespace } from '../../olm/bundle/wishes.ts';
import { isGlobal, targetsOf } from '../../olm/classic/operatorGroups.ts';
import { csvsQuery, subscriptionsQuery } from '../../olm/classic/operators.ts';
import type { ClassicPackage } from '../../olm/classic/package.ts';
import { OperatorGroups } from '../../olm/kinds.ts';
import type { Approval } from '../../olm/types.ts';
import { ClusterExtensions } from '../../olm/v1/types.ts';
import { t } from '../../text/translate.ts';
import { grantedExtras, wishesOf, type Wishes } from './extras.ts';

export interface InstallRequest {
  offer: ClassicPackage;
  channel: Channel;
  entry: ChannelEntry;
  mode: InstallMode;
  namespace: string;
  /** The name of the Subscription. */
  subscription: string;
  /** As an OperatorGroup's status lists them. */
  targets: string[];
  approval: Approval;
  wishes: Wishes;
  extras: Extras;
}

// Where OpenShift and upstream OLM put operators that watch every namespace.
const GLOBAL_NAMESPACES = ['openshift-operators', 'operators'];

export const isHead = ({ channel, entry }: Pick<InstallRequest, 'channel' | 'entry'>): boolean =>
  entry.name === channel.head;

export function completeRequest(
  offer: ClassicPackage,
  choices: InstallChoices,
  snapshot: Snapshot,
): InstallRequest {
  const channel = channelOf(offer, choices.channel);
  if (!channel) throw new Error(t('Package {{name}} has no channel.', { name: offer.name }));
  const versions = channel.entries;
  const entry = versions.find(({ name }) => name === choices.csv) ?? versions[0];
  const suggested = suggestedNamespace(channel.bundle);
  const fitted = fitExistingGroup({ channel, entry }, choices.namespace ?? suggested, snapshot);
  const mode = choices.mode ?? fitted?.mode ?? supportedModes(channel.bundle)[0] ?? 'AllNamespaces';
  const namespace = choices.namespace ?? suggested ?? defaultNamespace(offer, mode, snapshot);
  const wishes = wishesOf(
    channel.bundle,
    namespace,
    namespaceExists(snapshot, namespace) === false,
    snapshot,
  );
  return {
    wishes,
    extras: grantedExtras(wishes, choices.extras, offer, channel.bundle),
    offer,
    channel,
    entry,
    mode,
    namespace,
    subscription: offer.name,
    targets: targetsFor(mode, namespace, choices.watched ?? (fitted?.mode === mode ? fitted.targets : [])),
    // Automatic would upgrade an older version at once, or to one that needs more rights in the cloud.
    approval: choices.approval ?? (isHead({ channel, entry }) && !wishes.tokenAuth ? 'Automatic' : 'Manual'),
  };
}

/** A namespace's OperatorGroup leaves one mode possible there, which an older version may have even if the head does not. */
function fitExistingGroup(
  version: Pick<InstallRequest, 'channel' | 'entry'>,
  namespace: string | undefined,
  snapshot: Snapshot,
) {
  const [group] = namespace ? snapshot.list(OperatorGroups, namespace) : [];
  if (!group || !namespace) return undefined;
  const targets = targetsOf(group);
  return isHead(version) && missingMode(version.channel.bundle, namespace, targets)
    ? undefined
    : { mode: modeOf(namespace, targets), targets };
}

function defaultNamespace(offer: ClassicPackage, mode: InstallMode, snapshot: Snapshot): string {
  const withGlobalGroup = snapshot.list(OperatorGroups).filter(isGlobal).map(namespaceOf);
  const shared =
    mode === 'AllNamespaces' ? GLOBAL_NAMESPACES.find((name) => withGlobalGroup.includes(name)) : undefined;
  const own = offer.name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 63)
    .replace(/^-|-$/g, '');
  return shared ?? own;
}

/** Undefined when it cannot be told. */
export function namespaceExists(snapshot: Snapshot, name: string): boolean | undefined {
  if (snapshot.get(Namespaces, name) ?? snapshot.list(OperatorGroups, name)[0]) return true;
  return snapshot.sees(Namespaces) ? false : undefined;
}

/** What defaults, blockers and the plan are worked out from. */
export const installQueries = (namespace?: string): Query[] => [
  subscriptionsQuery(namespace),
  csvsQuery(namespace),
  { kind: OperatorGroups, namespace },
  { kind: Namespaces, view: 'metadata' },
  { kind: ClusterExtensions },
];
