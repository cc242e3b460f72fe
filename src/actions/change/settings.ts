import type { IntentOf } from '../../engine/intent.ts';
import { readSecret } from '../../engine/intentSecret.ts';
import type { Step } from '../../engine/plan.ts';
import type { Editing, Settings } from '../../engine/request.ts';
import type { KubeClient } from '../../kube/client.ts';
import { mergePatchBetween } from '../../kube/merge/merge.ts';
import { isSameJson } from '../../kube/merge/sameJson.ts';
import type { Config } from '../../olm/classic/subscriptionConfig.ts';
import type { UpgradePath } from '../../olm/classic/upgradePath.ts';
import { chosenApproval } from '../../olm/gate.ts';
import { Subscriptions } from '../../olm/kinds.ts';
import type { Subscription } from '../../olm/types.ts';
import { isMap } from '../../text/exactJson.ts';
import { fieldOf } from '../../text/json.ts';
import { listOf, sentences, t } from '../../text/translate.ts';
import { targetOf } from '../gateSteps.ts';

export const settingsOf = (subscription: Subscription): Settings => ({
  channel: subscription.spec.channel,
  installPlanApproval: chosenApproval(subscription),
  config: subscription.spec.config,
});

/** OLM takes an empty `resources` or `nodeSelector` as an order to clear the bundle's own, so a merge must not leave one. */
export function withoutEmptied(merged: Config | undefined, live: Config | undefined): Config | undefined {
  const isEmpty = (value: unknown): boolean => isMap(value) && Object.values(value).every(isEmpty);
  const parts = Object.entries(merged ?? {}).filter(
    ([part, value]) => !isEmpty(value) || isSameJson(value, fieldOf(live, part)),
  );
  return parts.length > 0 || isSameJson(merged, live) ? merged && Object.fromEntries(parts) : undefined;
}

/** Names every setting that changes. Values of `config` may be secret, and are left out. */
export function describeChange(from: Partial<Settings>, to: Partial<Settings>): string {
  const names: Record<string, string> = {
    env: t('the environment'),
    resources: t('the resources'),
    nodeSelector: t('the node selector'),
    tolerations: t('the tolerations'),
  };
  const parts = Object.keys(mergePatchBetween(from.config, to.config)).map((part) => names[part] ?? part);
  return sentences(
    from.channel !== to.channel &&
      (to.channel
        ? t('Switch to channel {{channel}}.', { channel: to.channel })
        : t('Switch to the default channel.')),
    from.installPlanApproval !== to.installPlanApproval &&
      t('Set approval to {{approval}}.', { approval: to.installPlanApproval }),
    parts.length > 0 && t('Change {{parts}}.', { parts: listOf(parts) }),
  );
}

/** No step where nothing changes. */
export function settingsStep(
  subscription: Subscription,
  from: Partial<Settings>,
  to: Partial<Settings>,
  afterMs = 0,
): Step[] {
  const patch = { spec: mergePatchBetween(from, to) };
  return isSameJson(from, to)
    ? []
    : [
        {
          name: 'subscription',
          title: describeChange(from, to),
          do: 'patch',
          kind: Subscriptions,
          object: subscription,
          patch,
          afterMs,
        },
      ];
}

export const changeIntent = (
  subscription: Subscription,
  more: Partial<IntentOf<'change'>>,
): IntentOf<'change'> => ({
  format: 1,
  action: 'change',
  ...targetOf(subscription),
  before: { channel: subscription.spec.channel, installPlanApproval: chosenApproval(subscription) },
  csv: subscription.status?.installedCSV,
  ...more,
});

/** The edit that an intent saved. Undefined if it names settings that its Secret does not hold. */
export async function savedEdit(
  client: KubeClient,
  intent: IntentOf<'change'>,
): Promise<Editing<Settings> | undefined> {
  const configs = intent.config
    ? ((await readSecret(client, intent)) as Partial<Editing<Config>> | undefined)
    : {};
  const { before, channel = before.channel } = intent;
  return (
    configs && {
      base: { ...before, config: configs.base },
      wanted: { channel, installPlanApproval: 'Automatic', config: configs.wanted },
    }
  );
}

export const noPathWarning = ({ kind }: UpgradePath): string =>
  kind === 'none'
    ? t('This channel holds nothing newer, and OLM never downgrades: the operator stays as it is.')
    : t(
        'This channel does not list the installed version, and its head does not skip it. Unless one of its bundles replaces that version, the operator gets no more upgrades, and OLM will not say so.',
      );
