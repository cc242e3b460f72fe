import { listPackages } from '../../catalog/packageServer.ts';
import { intentOf } from '../../engine/intent.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import type { KubeClient } from '../../kube/client.ts';
import { nameOf } from '../../kube/objects.ts';
import { readSnapshot } from '../../kube/readSnapshot.ts';
import type { Snapshot } from '../../kube/snapshot.ts';
import { ignoring } from '../../kube/transport.ts';
import { catalogKey, packageKey } from '../../model/package.ts';
import { supportedModes } from '../../olm/bundle/installModes.ts';
import { hasTargets } from '../../olm/classic/operatorGroups.ts';
import { findOperator, subscribedPackage, type Operator } from '../../olm/classic/operators.ts';
import type { ClassicPackage } from '../../olm/classic/package.ts';
import { chosenApproval, HELD_CSV } from '../../olm/gate.ts';
import { InstallPlans, OperatorGroups } from '../../olm/kinds.ts';
import { note, refusal, stop, type Concern } from '../../review/concern.ts';
import { modeMisfit } from '../../review/fit.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import { accessBlockers } from './access.ts';
import { blockersOf, type Blocker } from './blockers.ts';
import { extrasConcerns, wishQueries } from './extras.ts';
import { blockage, comingProviders } from './neighbours.ts';
import { deprecationConcerns, soleOffer } from './offer.ts';
import { planInstall } from './plan.ts';
import { completeRequest, installQueries, isHead, type InstallRequest } from './request.ts';

type InstallOrder = RequestOf<'install'>;

export async function draftInstall(context: Context, order: InstallOrder): Promise<Draft> {
  const current = (await wasNarrowed(context, order)) ? { ...order, mode: 'OwnNamespace' as const } : order;
  return draftResolved(context, await resolveOrder(context.client, current), current);
}

/** Whether this picks up an install whose group the gate has narrowed since its intent was saved. */
async function wasNarrowed(context: Context, order: InstallOrder): Promise<boolean> {
  const { namespace, mode } = order;
  const earlier = mode === 'AllNamespaces' ? intentOf(await context.unfinished(order), 'install') : undefined;
  if (!earlier?.makesGroup || earlier.mode !== mode) return false;
  const [group] = await context.client.list({ kind: OperatorGroups, namespace });
  return group !== undefined && hasTargets(group, [namespace]);
}

/** An order with its defaults filled in, and the cluster that they were taken from. */
export interface Resolved {
  request: InstallRequest;
  snapshot: Snapshot;
  /** This very install is already there, and is completed. */
  isRepeat?: boolean;
}

/** The form resolves from its watches, as the user types. */
export async function draftResolved(
  context: Context,
  { request, snapshot, isRepeat }: Resolved,
  order: InstallOrder,
): Promise<Draft> {
  const { client } = context;
  const { namespace, packageName, askIfManual } = order;
  const seen = isRepeat ? [] : blockersOf(request, snapshot);
  const refusals = (blockers: Blocker[]) => blockers.map(({ code, message }) => refusal(code, message));
  if (seen.some(({ code }) => code === 'invalid-request')) return { steps: [], concerns: refusals(seen) };
  const [gated, unfinished] = await Promise.all([
    client.may({ verb: 'patch', kind: InstallPlans, namespace }),
    context.unfinished(order),
  ]);
  const steps = planInstall(request, snapshot, {
    gated,
    askIfManual,
    modeIsOpen: order.mode === undefined && !upgradesPastOwnNamespace(request),
    earlier: intentOf(unfinished, 'install'),
  });
  const unchecked = t(
    'You may not approve plans in {{namespace}}, so nothing can be checked first: OLM may overwrite roles or downgrade a shared CRD.',
    { namespace },
  );
  const isNew = !isRepeat && seen.length === 0;
  const [denied, ...neighbours] = await Promise.all([
    accessBlockers(client, request, steps, snapshot),
    ...(isNew ? [blockage(client, namespace, snapshot), comingProviders(client, request, snapshot)] : []),
  ]);
  return {
    holds: [{ namespace, packageName, continues: gated && unfinished?.action === 'install' }],
    steps: steps.map((step) => (isRepeat && step.do === 'create' ? { ...step, same: [] } : step)),
    concerns: [
      ...refusals([...seen, ...denied]),
      ...neighbours.flat(),
      ...(isNew
        ? olderModes(
            request,
            steps.some((step) => step.do === 'gate' && step.mayNarrow),
          )
        : []),
      ...extrasConcerns(request),
      ...deprecationConcerns(request.offer, request.channel, request.entry),
      ...(gated ? [] : [stop('unchecked', unchecked)]),
    ],
  };
}

const upgradesPastOwnNamespace = (request: InstallRequest): boolean =>
  request.approval === 'Automatic' && !supportedModes(request.channel.bundle).includes('OwnNamespace');

/** What can be said of an older version's modes before OLM has unpacked it. */
function olderModes(request: InstallRequest, mayNarrow: boolean): Concern[] {
  if (isHead(request)) return [];
  const { channel, entry, namespace, mode } = request;
  const misfit = modeMisfit(channel.head, channel.bundle, request);
  const values = { csv: entry.name, namespace };
  const message = misfit
    ? sentences(misfit, t('Even if {{csv}} runs in this mode, it cannot be upgraded that far.', values))
    : mayNarrow &&
      mode === 'AllNamespaces' &&
      t('If {{csv}} turns out not to support all namespaces, it will watch only {{namespace}}.', values);
  const concern = misfit && request.approval === 'Automatic' ? stop : note;
  return message ? [concern('unsupported-mode', message)] : [];
}

export async function resolveOrder(client: KubeClient, order: InstallOrder): Promise<Resolved> {
  const { namespace, packageName } = order;
  const base = await readSnapshot(client, [...installQueries(namespace), ...installQueries()]);
  const present = findOperator(base, namespace, packageName);
  const existing = present?.packageName === packageName ? present.subscription : undefined;
  const offer = await findOffer(client, {
    ...order,
    catalog: order.catalog ?? (existing && catalogKey(subscribedPackage(existing))),
  });
  const snapshot = await readSnapshot(client, wishQueries(offer), {}, base);
  const choices = {
    ...order,
    channel: order.channel ?? existing?.spec.channel,
    approval: order.approval ?? (existing && chosenApproval(existing)),
  };
  const completed = completeRequest(offer, { ...choices, csv: chosenCsv(offer, choices) }, snapshot);
  const isRepeat = present !== undefined && isSameInstall(present, completed, order, snapshot);
  return { request: isRepeat ? { ...completed, subscription: present.name } : completed, snapshot, isRepeat };
}

function isSameInstall(
  { subscription, csv }: Operator,
  request: InstallRequest,
  order: InstallOrder,
  snapshot: Snapshot,
): boolean {
  const groups = snapshot.list(OperatorGroups, request.namespace);
  if (!subscription || groups.length !== 1) return false;
  const { startingCSV = request.channel.head } = subscription.spec;
  const csvNames = [csv && nameOf(csv), startingCSV === HELD_CSV ? request.entry.name : startingCSV];
  return (
    packageKey(subscribedPackage(subscription)) === packageKey(request.offer) &&
    (subscription.spec.channel ?? request.offer.defaultChannel) === request.channel.name &&
    chosenApproval(subscription) === request.approval &&
    groups.every((group) => hasTargets(group, request.targets)) &&
    (!(order.version ?? order.csv) || csvNames.includes(request.entry.name))
  );
}

async function findOffer(
  client: KubeClient,
  { packageName: name, namespace, catalog }: InstallOrder,
): Promise<ClassicPackage> {
  const inCatalog = (found: ClassicPackage[] = []) =>
    found.filter((offer) => !catalog || catalogKey(offer) === catalog);
  const visible = inCatalog(await listPackages(client, { namespace, name }));
  const offered =
    visible.length > 0 ? visible : inCatalog(await listPackages(client, { name }).catch(ignoring(403)));
  return soleOffer(offered, name, catalog);
}

/** Unlike the form, where only what exists can be chosen, a name that does not exist is an error. */
function chosenCsv(
  offer: ClassicPackage,
  { channel: name = offer.defaultChannel, version, csv }: InstallOrder,
): string | undefined {
  const channel = offer.channels.find((found) => found.name === name);
  if (!channel)
    throw new Error(
      t('There is no channel {{name}}; there are {{channels}}.', {
        name,
        channels: listOf(offer.channels.map((found) => found.name)),
      }),
    );
  const wanted = version ?? csv;
  const entry = channel.entries.find((found) =>
    [found.name, found.version, `v${found.version ?? ''}`].includes(wanted),
  );
  if (wanted && !entry) {
    const versions = listOf(channel.entries.map((found) => found.version ?? found.name));
    throw new Error(
      t('Channel {{name}} has no version {{wanted}}; it has {{versions}}.', { name, wanted, versions }),
    );
  }
  return entry?.name;
}
