import { findOffered } from '../../catalog/packageServer.ts';
import { gitOpsConcern } from '../../engine/gitOps.ts';
import { intentOf, type IntentOf } from '../../engine/intent.ts';
import { finishStep, intentStep, type OnSubscription, type Step } from '../../engine/plan.ts';
import { merging, refused, type Context, type Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { TIMINGS } from '../../engine/timings.ts';
import { mergePatchBetween } from '../../kube/merge/merge.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import { nameOf } from '../../kube/objects.ts';
import { ignoring } from '../../kube/transport.ts';
import { findChannel } from '../../model/package.ts';
import { readNamespace } from '../../observer/readNamespace.ts';
import { findOperator } from '../../olm/classic/operators.ts';
import { isWaiting } from '../../olm/classic/plans.ts';
import { configProblems } from '../../olm/classic/subscriptionConfig.ts';
import { upgradePath } from '../../olm/classic/upgradePath.ts';
import { gatedApproval } from '../../olm/gate.ts';
import type { PackageIn } from '../../olm/intents.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import { note, refusal } from '../../review/concern.ts';
import { t } from '../../text/translate.ts';
import { gateSteps, holdStep, readinessStep, targetOf, withSpec } from '../gateSteps.ts';
import { releasedUpgrades } from '../removal/concerns.ts';
import { changeIntent, noPathWarning, settingsOf, settingsStep, withoutEmptied } from './settings.ts';

const waitingPlanRemoval = (target: OnSubscription & PackageIn): Step => ({
  name: 'plans',
  title: t('Delete the waiting plan, which was not made from this channel'),
  do: 'clear-plans',
  ...target,
  csvNames: [],
  waitingFor: target.subscription,
});

/** A change that lets OLM upgrade by itself passes the gate. Under Manual, the plan waits for review anyway. */
export async function draftChange(
  context: Context,
  request: RequestOf<'change'>,
  resumed?: IntentOf<'change'>,
): Promise<Draft> {
  const { client } = context;
  const { namespace, name } = request;
  const snapshot = await readNamespace(client, namespace);
  const { subscription, csv, plan } = findOperator(snapshot, namespace, name) ?? {};
  if (!subscription) return refused('not-installed', t('Subscription {{name}} does not exist.', { name }));
  const target = targetOf(subscription);
  const found = await context.unfinished(target);
  const earlier = resumed ?? (context.isOwn(found) ? intentOf(found, 'change') : undefined);

  const live = settingsOf(subscription);
  const { merged, clashes, concerns: conflicts } = merging(request, live);
  const wanted = { ...merged, config: withoutEmptied(merged.config, live.config) };
  const switches = wanted.channel !== live.channel;
  const upgradeWaits = plan !== undefined && isWaiting(plan);
  const offer =
    switches || earlier?.channel || upgradeWaits
      ? await findOffered(client, subscription).catch(ignoring(403))
      : undefined;
  const channel = findChannel(offer, wanted.channel);
  const path = channel && csv && upgradePath(channel, nameOf(csv), csv.spec.version ?? '');
  const becomesAutomatic =
    wanted.installPlanApproval === 'Automatic' && live.installPlanApproval === 'Manual';
  const neighbours = snapshot.list(Subscriptions, namespace).filter((other) => other !== subscription);
  const known = configProblems(live.config).map(({ message }) => message);
  const common = {
    clashes,
    holds: [{ ...target, continues: earlier !== undefined }],
    concerns: [
      ...conflicts,
      ...configProblems(wanted.config)
        .filter(({ message }) => !known.includes(message))
        .map((problem) => refusal('invalid-request', `${problem.path}: ${problem.message}`)),
      ...(isSameJson(live, wanted)
        ? []
        : gitOpsConcern(subscription, { spec: mergePatchBetween(live, wanted) })),
      ...(becomesAutomatic ? releasedUpgrades(subscription, neighbours) : []),
      ...(switches && path && ['none', 'unknown'].includes(path.kind)
        ? [note('no-upgrade-path', noPathWarning(path))]
        : []),
    ],
  };

  // OLM keeps a waiting plan whatever the channel, and plans again only once it has gone.
  const isListed = (csvName?: string) => !channel || channel.entries.some((entry) => entry.name === csvName);
  const isOutdated = upgradeWaits && (switches || !isListed(subscription.status?.currentCSV));
  const mayUpgrade = switches
    ? isOutdated || !['at-head', 'none'].includes(path?.kind ?? '')
    : becomesAutomatic && upgradeWaits;
  if (!earlier && (wanted.installPlanApproval === 'Manual' || !mayUpgrade))
    return {
      ...common,
      steps: [
        ...settingsStep(subscription, live, wanted),
        ...(isOutdated ? [waitingPlanRemoval(target)] : []),
        ...(becomesAutomatic ? [readinessStep(target)] : []),
      ],
    };

  const configs = isSameJson(live.config, wanted.config)
    ? undefined
    : { base: live.config, wanted: wanted.config };
  const intent =
    earlier ??
    changeIntent(subscription, { channel: switches ? wanted.channel : undefined, config: configs && true });
  const isAtGate = gatedApproval(subscription) !== undefined;
  const mustHold = !isAtGate && (!isSameJson(live, wanted) || !subscription.status?.currentCSV);
  const held = { installPlanApproval: 'Manual' } as const;
  const hasUpgraded = intent.csv !== undefined && intent.csv !== csv?.metadata.name;
  const upgradeFollows =
    intent.channel || isOutdated ? path?.kind === 'listed' || path?.kind === 'skip' : upgradeWaits;
  const gate = gateSteps(target, {
    expect: !csv ? 'install' : upgradeFollows && !hasUpgraded ? 'upgrade' : 'optional',
    outdated: isOutdated ? nameOf(plan) : undefined,
  });
  return {
    ...common,
    steps: [
      intentStep(intent, earlier ? undefined : configs),
      ...(mustHold ? [holdStep(subscription)] : []),
      ...settingsStep(
        withSpec(subscription, held),
        { ...live, ...held },
        { ...wanted, ...held },
        switches ? TIMINGS.resolution : 0,
      ),
      ...(mustHold || isAtGate ? gate : []),
      readinessStep(target),
      finishStep(target),
    ],
  };
}
