import pLimit from 'p-limit';
import type { KubeClient } from '../src/kube/client.ts';
import { headerOf, Namespaces } from '../src/kube/kinds.ts';
import { pause } from '../src/kube/pause.ts';
import { COPIED_FROM } from '../src/olm/classic/csv.ts';
import { Csvs, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import { csvsQuery } from '../src/olm/classic/operators.ts';

export const BIG = { namespaces: 500, operators: 200, global: 20 };

/** Fills a sandbox through its stand-in for OLM, and returns where each operator runs. */
export async function populate(
  client: KubeClient,
  packages: string[],
): Promise<{ namespace: string; name: string }[]> {
  const limit = pLimit(16);
  const namespaces = Array.from({ length: BIG.namespaces }, (_, index) => `team-${index}`);
  await Promise.all(
    namespaces.map((name) => limit(() => client.create(Namespaces, headerOf(Namespaces, name)))),
  );
  const installs = packages.map((name, index) => ({
    name,
    namespace: index < BIG.global ? 'operators' : `team-${index}`,
  }));
  async function subscribe({ name, namespace }: (typeof installs)[number]) {
    if (namespace !== 'operators')
      await client.create(OperatorGroups, {
        ...headerOf(OperatorGroups, 'own', namespace),
        spec: { targetNamespaces: [namespace] },
      });
    await client.create(Subscriptions, {
      ...headerOf(Subscriptions, name, namespace),
      spec: { name, channel: 'stable', source: 'demo', sourceNamespace: 'olm' },
    });
  }
  const succeeded = async () =>
    (await client.list(csvsQuery())).filter(({ status }) => status?.phase === 'Succeeded').length;
  // The global ones last: their copies slow the stand-in down.
  const ordered = installs.toReversed();
  for (let done = 0; done < ordered.length; done += BIG.global) {
    await Promise.all(ordered.slice(done, done + BIG.global).map(subscribe));
    while ((await succeeded()) < Math.min(done + BIG.global, ordered.length)) await pause(300);
  }
  while (
    (await client.list({ kind: Csvs, labelSelector: COPIED_FROM, view: 'metadata' })).length <
    BIG.global * BIG.namespaces
  )
    await pause(5000);
  return installs;
}
