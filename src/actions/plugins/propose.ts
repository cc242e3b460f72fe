import { gitOpsConcern } from '../../engine/gitOps.ts';
import type { Step } from '../../engine/plan.ts';
import type { Context, Draft } from '../../engine/proposal.ts';
import type { RequestOf } from '../../engine/request.ts';
import { pluginsAfter } from '../../engine/steps/plugin.ts';
import { CLUSTER, Consoles } from '../../olm/openshift/settings.ts';
import { note, type Concern } from '../../review/concern.ts';
import { listOf, t } from '../../text/translate.ts';

export const pluginStep = (plugin: string, enabled: boolean): Step => ({
  name: 'plugins',
  title: enabled
    ? t('Switch console plugin {{plugin}} on', { plugin })
    : t('Switch console plugin {{plugin}} off', { plugin }),
  do: 'switch-plugin',
  plugin,
  enabled,
});

export const pluginTrust = (names: string[]): Concern =>
  note(
    'console-plugin',
    t('{{names}} will run in the browser of every console user, with their rights.', {
      names: listOf(names),
    }),
  );

export async function draftPluginSwitch(
  { client }: Context,
  { plugin, enabled }: RequestOf<'switch-plugin'>,
): Promise<Draft> {
  const config = await client.find(Consoles, CLUSTER);
  return {
    steps: [pluginStep(plugin, enabled)],
    concerns: [
      ...(enabled ? [pluginTrust([plugin])] : []),
      ...(config ? gitOpsConcern(config, { spec: { plugins: pluginsAfter(config, plugin, enabled) } }) : []),
    ],
  };
}
