import { describe, expect, test } from 'vitest';
import { ConfigMaps, Crds, Deployments, Secrets } from '../../src/kube/kinds.ts';
import { nameOf, ownerReferenceTo } from '../../src/kube/objects.ts';
import { Csvs, Subscriptions } from '../../src/olm/kinds.ts';
import { SIMULATE } from '../../src/sandbox/kubelet/podStatus.ts';
import { object } from '../support/fixtures.ts';
import { hasShared } from '../support/shared.ts';
import { backUp, reinstalling, uninstalling } from './scenes/operators.ts';
import { expectNothingWentUnseen, idOf } from './support/audit.ts';
import { crdNameOf, databasesOf, installLivedIn, secretData } from './support/estate.ts';
import { atWrite, once } from './support/faults.ts';
import { audit, onStage } from './support/onStage.ts';
import { recordedCluster } from './support/recorded.ts';
import { codesOf, run, succeed, Tab, told } from './support/tab.ts';

test("a reinstall keeps its Deployment's Secret, the edits to its CSV, and a ConfigMap that was emptied", () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    stage.possessions.splice(
      stage.possessions.findIndex(({ name }) => name === 'tuning'),
      1,
    );
    await stage.edit(ConfigMaps, 'tuning', { data: null });
    const before = await stage.find(Secrets, 'root-ca');
    await succeed(stage, reinstalling(stage));
    await audit(stage, cluster);
    const deployment = await stage.find(Deployments, 'alder-operator');
    expect(await stage.find(Secrets, 'root-ca')).toMatchObject({
      metadata: { uid: before.metadata.uid, ownerReferences: [{ uid: deployment.metadata.uid }] },
      data: before.data,
    });
    expect((await stage.find(Csvs, 'alder.v1.0.0')).spec.displayName).toBe('Ours');
    expect((await stage.find(ConfigMaps, 'tuning')).data).toBeUndefined();
  }));

test("a reinstall keeps the Subscription's owners", () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const ownerReferences = [ownerReferenceTo(await stage.find(ConfigMaps, 'bystander'))];
    await stage.patch(Subscriptions, 'alder', { metadata: { ownerReferences } });
    await succeed(stage, reinstalling(stage));
    expect((await stage.find(Subscriptions)).metadata.ownerReferences).toEqual(ownerReferences);
  }));

test('a reinstall is refused while OLM is down', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    cluster.stopOlm();
    for (const app of ['olm-operator', 'catalog-operator']) {
      const metadata = { labels: { app }, annotations: { [SIMULATE]: 'crash-loop' } };
      const template = { metadata, spec: { containers: [{ name: app, image: 'olm' }] } };
      const spec = { selector: { matchLabels: { app } }, template };
      await cluster.user.create(
        Deployments,
        object(Deployments, 'olm', app, { metadata: { labels: { app } }, spec }),
      );
    }
    await cluster.settle();
    expect(await run(stage, reinstalling(stage))).toMatchObject({ state: 'refused', codes: ['olm-down'] });
  }));

test('an uninstall stops for a Secret that the bundle cannot make again, unless it is being backed up', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const stopped = await run(stage, uninstalling(stage), { declines: ['owned-data'] });
    expect(stopped.state).toBe('refused');
    expect(told(stopped)).toContain('Secret root-ca');
    await succeed(stage, uninstalling(stage, { backedUp: true }), { declines: ['owned-data'] });
  }));

test('what an operator comes to own while the uninstall runs is shown before it goes', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const owner = await stage.find(Deployments, 'alder-operator');
    const fault = once(
      atWrite(2),
      async (send) => (await stage.own(Secrets, 'late', secretData('late'), owner), send()),
    );
    const tab = new Tab(stage, 'first', fault);
    expect(await tab.run(uninstalling(stage), { confirm: async () => false })).toMatchObject({
      state: 'failed',
    });
    await cluster.settle();
    expect(await stage.find(Secrets, 'late')).toBeDefined();
  }));

test('with its CSV missing, its instances are backed up and its CRDs are deleted all the same', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    await stage.user.delete(Csvs, await stage.find(Csvs, 'alder.v1.0.0'));
    await cluster.settle();
    expect((await backUp(stage)).map(idOf)).toEqual(
      expect.arrayContaining(['Database primary', 'Database replica']),
    );
    await succeed(stage, uninstalling(stage, { deleteCrds: true }));
    expect(await stage.find(Crds, crdNameOf(stage))).toBeUndefined();
    expect(cluster.store.list(databasesOf(stage))).toEqual([]);
  }));

describe.skipIf(!hasShared)('a Subscription that owns other operators', () => {
  const parent = { namespace: 'birchen-system', name: 'birchen' };
  const onRecording = (play) =>
    onStage(play, { name: parent.namespace, ...recordedCluster('faults/openshift/odf-cascade.json') });

  test('shows them, and stops, before an uninstall takes them', () =>
    onRecording(async (stage, { settle, store }) => {
      const { proposal } = await succeed(stage, { action: 'uninstall', ...parent });
      expect(codesOf(proposal, 'stop')).toContain('owned-data');
      expect(proposal.goes.map(({ object }) => idOf(object))).toEqual(
        expect.arrayContaining([
          'Subscription cobalt',
          'ClusterServiceVersion dunlin.v1.0.0',
          'Deployment dunlin-operator',
        ]),
      );
      await settle();
      expect(await stage.list(Csvs)).toEqual([]);
      expectNothingWentUnseen(stage, store.journal);
    }));

  test('keeps them through a reinstall, and owns them again', () =>
    onRecording(async (stage, cluster) => {
      const children = async () =>
        [...(await stage.list(Subscriptions)), ...(await stage.list(Csvs))].filter(
          (each) => !nameOf(each).startsWith('birchen'),
        );
      const before = await children();
      await succeed(stage, { action: 'reinstall', ...parent });
      await audit(stage, cluster);
      const { uid } = (await stage.find(Subscriptions, 'birchen')).metadata;
      expect(before).toHaveLength(4);
      expect(await children()).toMatchObject(
        before.map(({ metadata }) => ({
          metadata: { uid: metadata.uid, ownerReferences: [{ uid, controller: true }] },
        })),
      );
    }));
});
