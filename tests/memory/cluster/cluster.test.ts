import { expect, test } from 'vitest';
import { KubeClient } from '../../../src/kube/client.ts';
import { discoverKind, listableKinds, servedApis } from '../../../src/kube/discovery.ts';
import { ConfigMaps, Crds, namespacedKind, Namespaces, Pods } from '../../../src/kube/kinds.ts';
import { nameOf } from '../../../src/kube/objects.ts';
import { pause } from '../../../src/kube/pause.ts';
import { watchOver } from '../../../src/kube/watch.ts';
import { Csvs, Subscriptions } from '../../../src/olm/kinds.ts';
import { object } from '../../support/fixtures.ts';
import { expectApiServerRules } from './apiServerRules.ts';
import { MINUTE } from './clock.ts';
import { withCluster } from './cluster.ts';

const operators = [{ name: 'alder' }];
const Alders = namespacedKind('alder.example.com/v1', 'Alder');

async function subscribe({ user, settle }) {
  const spec = { name: 'alder', channel: 'stable', source: 'demo', sourceNamespace: 'olm' };
  await user.create(Subscriptions, object(Subscriptions, 'operators', 'alder', { spec }));
  await settle();
}

test('it keeps the rules that a real API server is held to', () =>
  withCluster({}, ({ user }) => expectApiServerRules(user)));

test('the stand-in installs and upgrades an operator, whose pod goes with its CSV', () =>
  withCluster({ operators }, async (cluster) => {
    const { user, store, settle } = cluster;
    await subscribe(cluster);
    await cluster.publish({ name: 'alder', channels: { stable: ['1.0.0', '1.1.0'] } });
    await settle();
    const csvs = store.list(Csvs, 'operators');
    expect(csvs).toMatchObject([{ spec: { version: '1.1.0' }, status: { phase: 'Succeeded' } }]);
    await user.delete(Csvs, csvs[0]);
    expect(store.list(Pods, 'operators')).toMatchObject([{ status: { phase: 'Running' } }]);
    await settle();
    expect(store.list(Pods, 'operators')).toEqual([]);
    expect(cluster.complaints).toEqual([]);
  }));

test('discovery follows CRDs, also in a cluster that starts from a saved one', async () => {
  const from = await withCluster(
    { operators },
    async (cluster) => (await subscribe(cluster), cluster.save()),
  );
  await withCluster({ operators, from }, async ({ user, settle }) => {
    expect(await discoverKind(user, Alders.apiVersion, Alders.kind)).toEqual(Alders);
    expect(await listableKinds(user)).toEqual(expect.arrayContaining([Alders, Pods]));
    await user.delete(Crds, await user.find(Crds, 'alders.alder.example.com'));
    await settle();
    expect(await servedApis(user)).not.toContain('alders.alder.example.com/v1');
  });
});

test('a watch misses nothing when it is reopened, and sees an object leave its selector', () =>
  withCluster({}, async ({ user, connect }) => {
    const seen = [];
    const stop = watchOver(new KubeClient(connect({ actor: 'tab' })))(
      { kind: ConfigMaps, labelSelector: 'team in (a,b)' },
      ({ type, object: changed }) => seen.push([type, changed && nameOf(changed)]),
    );
    await pause(MINUTE);
    const metadata = { labels: { team: 'a' } };
    const made = await user.create(ConfigMaps, object(ConfigMaps, 'default', 'one', { metadata }));
    await pause(MINUTE);
    await user.patch(ConfigMaps, made, { metadata: { labels: null } });
    await pause(MINUTE);
    stop();
    expect(seen).toEqual([
      ['listed', undefined],
      ['changed', 'one'],
      ['deleted', 'one'],
    ]);
  }));

test("it tells a user's rights, and the time by its own clock", () =>
  withCluster({}, async ({ store, connect }) => {
    const client = new KubeClient(connect({ actor: 'reader', may: ({ verb }) => verb !== 'create' }));
    expect(await client.may({ verb: 'create', kind: Namespaces })).toBe(false);
    await expect(client.create(Namespaces, object(Namespaces, '', 'new'))).rejects.toMatchObject({
      code: 403,
    });
    store.skewMs = 60 * MINUTE;
    const { metadata } = await client.json('/apis/authentication.k8s.io/v1/selfsubjectreviews', {
      method: 'POST',
      body: '{}',
    });
    expect(Math.round((Date.parse(metadata.creationTimestamp) - Date.now()) / MINUTE)).toBe(60);
  }));
