import type { KubeClient } from '../kube/client';
import { clusterKind } from '../kube/kinds';
import type { KubeObject } from '../kube/objects';
import { ignoring } from '../kube/transport';
import { t } from '../text/translate';

const Consoles = clusterKind<KubeObject & { spec?: { plugins?: string[] } }>(
  'operator.openshift.io/v1',
  'Console',
);
const ATTEMPTS = 10;

/** Every plugin is in one list, so it is written only if nobody has changed it since it was read. */
export async function switchConsolePlugin(client: KubeClient, name: string, enabled: boolean): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const config = await client.find(Consoles, 'cluster');
    if (!config && enabled)
      throw new Error(t('This cluster has no OpenShift console to enable a plugin in.'));
    const plugins = config?.spec?.plugins ?? [];
    if (!config || plugins.includes(name) === enabled) return;
    const patch = {
      metadata: { resourceVersion: config.metadata.resourceVersion },
      spec: { plugins: enabled ? [...plugins, name] : plugins.filter((other) => other !== name) },
    };
    if (await client.patch(Consoles, config, patch).catch(ignoring(409))) return;
  }
  throw new Error(t("The console's configuration keeps changing; try again."));
}
