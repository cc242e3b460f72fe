import type { KubeClient } from '../kube/client.ts';
import { Subscriptions } from '../olm/kinds.ts';
import { gateSteps, readinessStep } from './gateSteps.ts';
import { proposeInstall } from './install/propose.ts';
import { forgetIntent, type IntentOf } from './intent.ts';
import type { Proposal } from './plan.ts';
import { proposeChannel } from './repair/channel.ts';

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
