import { expect, test } from 'vitest';
import { backupText, takeBackup } from '../../src/actions/restore/backup.ts';
import { objectsInBackup } from '../../src/actions/restore/read.ts';
import { Deployments, namespacedKind, Namespaces, Secrets } from '../../src/kube/kinds.ts';
import { Csvs, Subscriptions } from '../../src/olm/kinds.ts';
import { DEMO_OPERATORS } from '../../src/sandbox/catalog/demo.ts';
import { hasShared } from '../support/shared.ts';
import { backUp, isInBackup } from './scenes/operators.ts';
import { idOf } from './support/audit.ts';
import {
  databasesOf,
  expectRunning,
  installLivedIn,
  makeNamespace,
  operatorNamed,
  subscribe,
  WITH_UPGRADE,
} from './support/estate.ts';
import { audit, onStage, publishUpgrade } from './support/onStage.ts';
import { sharedText } from './support/recorded.ts';
import { eventually } from './support/stage.ts';
import { run, succeed, Tab, told } from './support/tab.ts';

const withUpgrade = { operators: [operatorNamed('alder', { channels: WITH_UPGRADE })] };

const livedInBackup = () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await stage.edit(Namespaces, 'alder', { metadata: { labels: { team: 'data' } } });
    const text = backupText(await takeBackup(new Tab(stage).cluster, 'alder', 'alder'));
    const possessions = stage.possessions.filter(isInBackup);
    return { text, objects: objectsInBackup(text), possessions };
  });

test('a backup says what it holds and lacks, and holds no UID', async () => {
  const { text, objects } = await livedInBackup();
  expect(text).toMatch(
    /^# .*restore[^]*# It holds [^]*# Keep it secret[^]*# The contents of volumes are not in it/,
  );
  expect(objects.map(idOf)).toEqual(
    expect.arrayContaining([
      'Namespace alder',
      'Secret root-ca',
      'Secret license',
      'Secret primary-login',
      'ConfigMap tuning',
    ]),
  );
  expect(text).not.toMatch(/\b(uid|resourceVersion|ownerReferences):/);
});

test('it restores on a fresh cluster: Secrets before the operator, through the gate, and with owners linked again', async () => {
  const { objects, possessions } = await livedInBackup();
  await onStage(
    async (stage, cluster) => {
      await succeed(stage, { action: 'restore', objects });
      stage.possessions.push(...possessions);
      await audit(stage, cluster);
      const created = cluster.store.journal.filter(({ before }) => !before).map(({ after }) => after);
      const position = (kind, name) => created.map(idOf).indexOf(`${kind.kind} ${name}`);
      expect(position(Secrets, 'root-ca')).toBeLessThan(position(Deployments, 'alder-operator'));
      expect(created.find(({ kind }) => kind === 'InstallPlan').spec.approved).toBe(false);
      await expectRunning(stage, '1.0.0');
    },
    { seed: 2 },
  );
});

test('it comes back at the version that ran, as Manual where that is no longer the head', async () => {
  const { objects } = await livedInBackup();
  await onStage(async (stage, cluster) => {
    await succeed(stage, { action: 'restore', objects });
    await cluster.settle();
    await expectRunning(stage, '1.0.0', { installPlanApproval: 'Manual' });
  }, withUpgrade);
});

test('the startingCSV of the first install does not bring an older version back', async () => {
  const objects = await onStage(async (stage, cluster) => {
    await makeNamespace(stage);
    await subscribe(stage, { startingCSV: 'alder.v1.0.0' });
    await cluster.settle();
    await publishUpgrade(stage, cluster);
    await eventually(() => expectRunning(stage, '1.1.0'));
    return backUp(stage);
  });
  await onStage(async (stage, { store }) => {
    await succeed(stage, { action: 'restore', objects });
    await expectRunning(stage, '1.1.0');
    expect(store.journal.some(({ after }) => after?.metadata.name === 'alder.v1.0.0')).toBe(false);
  }, withUpgrade);
});

test('it overwrites nothing unasked', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const request = { action: 'restore', objects: await backUp(stage) } as const;
    const sizeNow = async () => (await stage.find(databasesOf(stage), 'primary')).spec.size;
    const declines = ['would-overwrite'];
    const atPrompt = () => stage.patch(databasesOf(stage), 'primary', { spec: { size: 9 } });
    const stopped = await run(stage, request, { atPrompt, declines });
    expect([stopped.state, told(stopped)]).toEqual(['refused', expect.stringContaining('primary')]);
    await succeed(stage, { ...request, keepExisting: true }, { declines });
    expect(await sizeNow()).toBe(9);
    await succeed(stage, request);
    expect(await sizeNow()).toBe(3);
  }));

test.skipIf(!hasShared)('a backup of an earlier release restores', () =>
  onStage(
    async (stage, cluster) => {
      await succeed(stage, {
        action: 'restore',
        objects: objectsInBackup(sharedText('released/4cd555c/backup-1.yaml')),
      });
      await audit(stage, cluster);
      const instances = namespacedKind('alder-postgres.example.com/v1', 'PostgresCluster');
      expect(await stage.list(instances)).toMatchObject([
        { metadata: { name: 'example' }, spec: { size: 1 } },
      ]);
      expect(await stage.list(Csvs)).toMatchObject([
        { spec: { version: '1.2.0' }, status: { phase: 'Succeeded' } },
      ]);
      expect(await stage.list(Subscriptions)).toMatchObject([{ spec: { installPlanApproval: 'Automatic' } }]);
    },
    { name: 'db', operators: DEMO_OPERATORS.slice(0, 1) },
  ),
);
