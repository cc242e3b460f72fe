import type { KubeClient } from '../kube/client.ts';
import { headerOf, Namespaces } from '../kube/kinds.ts';
import { nameOf } from '../kube/objects.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../olm/kinds.ts';
import { GLOBAL_NAMESPACE } from './olm/world.ts';
import { retryUntil } from './retry.ts';

const NAMESPACE_PREFIX = 'demo-';

/** Subscribes the demo's operators in the ways that go wrong most often, for the doctor to find. */
export async function breakSomeOperators(client: KubeClient, signal: AbortSignal): Promise<void> {
  async function namespaceFor(name: string, groups = ['operators']) {
    const namespace = NAMESPACE_PREFIX + name;
    await client.create(Namespaces, headerOf(Namespaces, namespace));
    for (const group of groups)
      await client.create(OperatorGroups, {
        ...headerOf(OperatorGroups, group, namespace),
        spec: { targetNamespaces: [namespace] },
      });
    return namespace;
  }
  const subscribe = (namespace: string, name: string, channel = 'stable') =>
    client.create(Subscriptions, {
      ...headerOf(Subscriptions, name, namespace),
      spec: { name, channel, source: 'demo', sourceNamespace: GLOBAL_NAMESPACE },
    });
  async function install(namespace: string, name: string) {
    const subscription = await subscribe(namespace, name);
    const csv = headerOf(Csvs, `${name}.v1.0.0`, namespace);
    await retryUntil(
      name,
      signal,
      async () => (await client.find(Csvs, nameOf(csv), namespace))?.status?.phase === 'Succeeded',
    );
    return { subscription, csv };
  }

  await Promise.all([
    namespaceFor('wrong-channel').then(async (namespace) => {
      await install(namespace, 'signpost-dns');
      await subscribe(namespace, 'mooring-gateway', 'stabel');
    }),
    namespaceFor('orphaned-csv').then(async (namespace) => {
      await client.delete(Subscriptions, (await install(namespace, 'gleaner-search')).subscription);
      await subscribe(namespace, 'gleaner-search');
    }),
    namespaceFor('deleted-csv').then(async (namespace) =>
      client.delete(Csvs, (await install(namespace, 'harrow-batch')).csv),
    ),
    namespaceFor('no-group', []).then((namespace) => subscribe(namespace, 'pennant-flags')),
    namespaceFor('crash-loop').then((namespace) => subscribe(namespace, 'nightwatch-scanner')),
  ]);
}
