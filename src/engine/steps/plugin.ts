import type { KubeClient } from '../../kube/client.ts';
import { ignoring } from '../../kube/transport.ts';
import { CLUSTER, Consoles, type ConsoleConfig } from '../../olm/openshift/settings.ts';
import { t } from '../../text/translate.ts';

const ATTEMPTS = 10;

/** Every plugin is in one list, so it is written only if nobody has changed it since it was read. */
export async function switchConsolePlugin(client: KubeClient, name: string, enabled: boolean): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const config = await client.find(Consoles, CLUSTER);
    if (!config && enabled)
      throw new Error(t('This cluster has no OpenShift console to enable a plugin in.'));
    const plugins = config?.spec?.plugins ?? [];
    if (!config || plugins.includes(name) === enabled) return;
    const patch = {
      metadata: { resourceVersion: config.metadata.resourceVersion },
      spec: { plugins: pluginsAfter(config, name, enabled) },
    };
    if (await client.patch(Consoles, config, patch).catch(ignoring(409))) return;
  }
  throw new Error(t("The console's configuration keeps changing; try again."));
}

export function pluginsAfter({ spec }: ConsoleConfig, name: string, enabled: boolean): string[] {
  const others = spec?.plugins?.filter((other) => other !== name) ?? [];
  return enabled ? [...others, name] : others;
}
