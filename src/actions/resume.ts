import type { KubeClient } from '../kube/client';
import { Subscriptions } from '../olm/kinds';
import { gateSteps, readinessStep } from './gateSteps';
import { proposeInstall } from './install/propose';
import { forgetIntent, type IntentOf } from './intent';
import type { Proposal } from './plan';
import { proposeChannel } from './repair/channel';

/** Finishes an install or a change that was cut short. Uninstall and reinstall pick up their own. */
export async function proposeResume(
  client: KubeClient,
  intent: IntentOf<'install' | 'change'>,
): Promise<Proposal> {
  if (intent.action === 'install') {
    return proposeInstall(client, {
      ...intent,
      catalog: `${intent.catalogNamespace}/${intent.catalog}`,
      watched: intent.targets,
    });
  }
  const target = { namespace: intent.namespace, subscription: intent.subscription };
  const { channel } = intent;
  const subscription = channel && (await client.find(Subscriptions, intent.subscription, intent.namespace));
  if (subscription && subscription.spec.channel !== channel)
    return proposeChannel(client, { namespace: intent.namespace, name: intent.subscription }, channel);
  return {
    concerns: [],
    plan: {
      steps: [...gateSteps(target, { expect: 'optional' }), readinessStep(target), forgetIntent(intent)],
    },
  };
}
