import { ConfigMaps } from '../kube/kinds.ts';
import { nameOf, namespaceOf, type ConfigMap } from '../kube/objects.ts';
import type { Query } from '../kube/query.ts';
import type { Snapshot } from '../kube/snapshot.ts';
import { jsonOrUndefined, listAt, textAt } from '../text/json.ts';
import { sentences, t } from '../text/translate.ts';
import { isCopied, packageOfCsv } from './classic/csv.ts';
import { packageByName } from './classic/plans.ts';
import { gatedApproval, HELD_CSV } from './gate.ts';
import { Csvs, Subscriptions } from './kinds.ts';
import type { Subscription } from './types.ts';

/** On the ConfigMap in which an action of several steps saves its request. It holds the action's name. */
export const INTENT_LABEL = 'operator-hub/intent';
/** Who runs the action, as JSON. */
export const HOLDER = 'operator-hub/holder';
/** When its holder last showed a sign of life, by the API server's clock. Absent once it has let go. */
export const RENEWED = 'operator-hub/renewed';

// A browser may let a hidden tab run only once a minute.
const ABANDONED_MS = 180_000;
const PREFIX = 'operator-hub-action-';

export const intentName = (packageName: string): string => PREFIX + packageName;

export const intentsQuery = (namespace?: string): Query<ConfigMap> => ({
  kind: ConfigMaps,
  namespace,
  labelSelector: INTENT_LABEL,
});

export interface PackageIn {
  namespace: string;
  packageName: string;
}

export const intentKey = ({ namespace, packageName }: PackageIn): string => `${namespace}/${packageName}`;

/** An action that has not finished. Anyone who can write a ConfigMap can forge all of this. */
export interface UnfinishedAction extends PackageIn {
  object: ConfigMap;
  action: string;
  subscription: string;
  /** The saved request, not yet validated. */
  saved: unknown;
  holder: { id?: string; user?: string; where?: string };
}

export function unfinishedOf(object: ConfigMap): UnfinishedAction {
  const { name, labels, annotations } = object.metadata;
  const saved = jsonOrUndefined(object.data?.intent);
  const holder = jsonOrUndefined(annotations?.[HOLDER]);
  const packageName = name.slice(PREFIX.length);
  return {
    object,
    saved,
    packageName,
    namespace: namespaceOf(object),
    action: labels?.[INTENT_LABEL] ?? '',
    subscription: textAt(saved, 'subscription') ?? packageName,
    holder: { id: textAt(holder, 'id'), user: textAt(holder, 'user'), where: textAt(holder, 'where') },
  };
}

export const unfinishedIn = (snapshot: Snapshot, namespace?: string): UnfinishedAction[] =>
  snapshot
    .list(ConfigMaps, namespace)
    .filter(({ metadata }) => metadata.labels?.[INTENT_LABEL] && metadata.name.startsWith(PREFIX))
    .map(unfinishedOf);

export const isHeld = ({ object }: UnfinishedAction, now: number): boolean =>
  now - Date.parse(object.metadata.annotations?.[RENEWED] ?? '') < ABANDONED_MS;

/** Such as "Installing kafka in streams". */
export function describeAction({ action, packageName: name, namespace }: UnfinishedAction): string {
  const values = { name, namespace };
  const titles = new Map([
    ['install', t('Installing {{name}} in {{namespace}}', values)],
    ['uninstall', t('Uninstalling {{name}} from {{namespace}}', values)],
    ['reinstall', t('Reinstalling {{name}} in {{namespace}}', values)],
    ['restore', t('Restoring {{name}} in {{namespace}}', values)],
  ]);
  return titles.get(action) ?? t('Changing {{name}} in {{namespace}}', values);
}

export function describeHolder({ holder: { user = t('Someone'), where } }: UnfinishedAction): string {
  return where === 'page'
    ? t('{{user}} is running it in a browser tab, or was until moments ago.', { user })
    : t('{{user}} is running it in a terminal, or was until moments ago.', { user });
}

export const heldSubscriptionHarm = (subscription: Subscription): string =>
  t(
    'Subscription {{name}} still asks for the placeholder version {{held}}, so OLM installs and upgrades nothing in {{namespace}}.',
    { name: nameOf(subscription), namespace: namespaceOf(subscription), held: HELD_CSV },
  );

/** One that only waits for a finalizer has as good as gone. */
function subscriptionOf(
  { namespace, subscription }: UnfinishedAction,
  snapshot: Snapshot,
): Subscription | undefined {
  const found = snapshot.get(Subscriptions, subscription, namespace);
  return found?.metadata.deletionTimestamp ? undefined : found;
}

/** What is wrong for as long as nobody finishes it. The snapshot needs its namespace's Subscriptions and CSVs. */
export function harmOf(unfinished: UnfinishedAction, snapshot: Snapshot): string | undefined {
  const { action, namespace, packageName: name } = unfinished;
  if (!snapshot.sees(Subscriptions, namespace) || !snapshot.sees(Csvs, namespace)) return undefined;
  const subscription = subscriptionOf(unfinished, snapshot);
  const hasCsv = snapshot
    .list(Csvs, namespace)
    .some((csv) => !isCopied(csv) && (packageOfCsv(csv) ?? packageByName(nameOf(csv))) === name);
  const gated = subscription && gatedApproval(subscription);
  const isReinstall = action === 'reinstall';
  return (
    sentences(
      isReinstall &&
        !hasCsv &&
        (!subscription || gated) &&
        t('{{name}} has been removed, and does not run until the reinstall is resumed.', { name }),
      isReinstall && hasCsv && gated && t('{{name}} runs, but its edits may not be back yet.', { name }),
      hasCsv && !subscription && t('{{name}} still runs, but has no Subscription.', { name }),
      subscription?.spec.startingCSV === HELD_CSV
        ? heldSubscriptionHarm(subscription)
        : gated === 'Automatic' &&
            t('Its Subscription is still Manual, which holds up every upgrade in {{namespace}}.', {
              namespace,
            }),
    ) || undefined
  );
}

/** An uninstall or a reinstall cannot be undone once it has deleted the Subscription that it found. */
export function canUndo(unfinished: UnfinishedAction, snapshot: Snapshot): boolean {
  const { action, saved } = unfinished;
  if (action === 'reinstall')
    return listAt(saved, 'oldUids').includes(subscriptionOf(unfinished, snapshot)?.metadata.uid);
  return action !== 'uninstall';
}
