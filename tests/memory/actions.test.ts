import { expect, test } from 'vitest';
import { ClusterCatalogCache } from '../../src/actions/extension/catalogs.ts';
import { proposeExtension } from '../../src/actions/extension/install.ts';
import { proposeInstall } from '../../src/actions/install/propose.ts';
import { proposeReinstall } from '../../src/actions/reinstall/propose.ts';
import { runPlan } from '../../src/actions/runPlan.ts';
import { KubeClient } from '../../src/kube/client.ts';
import { Csvs } from '../../src/olm/kinds.ts';
import { ClusterExtensions } from '../../src/olm/v1/types.ts';
import { withCluster } from './cluster/cluster.ts';

const operators = [{ name: 'alder' }, { name: 'burrow' }];

const historyOf = (seed) =>
  withCluster({ operators, seed, v1: true }, async ({ connect, store }) => {
    const client = new KubeClient(connect({ actor: 'admin' }));
    const run = ({ plan }) =>
      runPlan({ client, signal: AbortSignal.timeout(120_000), decide: async () => false }, plan);
    await run(await proposeInstall(client, { packageName: 'alder', namespace: 'a', mode: 'OwnNamespace' }));
    await run(await proposeReinstall(client, 'a', 'alder'));
    const [manifest] = await new ClusterCatalogCache().offers(client, 'burrow');
    await run(await proposeExtension(client, { manifest, namespace: 'b' }));
    expect(store.list(Csvs)).toMatchObject([{ status: { phase: 'Succeeded' } }]);
    expect(store.list(ClusterExtensions)).toMatchObject([{ status: { install: {} } }]);
    return [Date.now(), ...store.journal.map(({ actor, before, after }) => [actor, (after ?? before).kind])];
  });

test('actions run in memory, in an order that follows from the seed alone', async () => {
  for (let seed = 0; seed < 10; seed++) expect(await historyOf(seed)).toEqual(await historyOf(seed));
  expect(await historyOf(1)).not.toEqual(await historyOf(2));
});
