import { expect } from 'vitest';
import { backupText, takeBackup } from '../../../src/actions/restore/backup.ts';
import { objectsInBackup } from '../../../src/actions/restore/read.ts';
import { ConfigMaps, Crds, Namespaces } from '../../../src/kube/kinds.ts';
import { nameOf } from '../../../src/kube/objects.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../../src/olm/kinds.ts';
import {
  crdNameOf,
  databasesOf,
  ENV,
  expectAbsent,
  expectRunning,
  installLivedIn,
  makeNamespace,
  onOperator,
  onPackage,
  PASSWORD,
  subscribe,
  waitingPlan,
} from '../support/estate.ts';
import { eventually, type Possession, type Stage } from '../support/stage.ts';
import { run, Tab } from '../support/tab.ts';
import type { Scene } from './scene.ts';

export const installing = (stage: Stage) =>
  ({ action: 'install', ...onPackage(stage), mode: 'OwnNamespace' }) as const;
export const reinstalling = (stage: Stage) => ({ action: 'reinstall', ...onOperator(stage) }) as const;
export const uninstalling = (stage: Stage, choices = {}) =>
  ({ action: 'uninstall', ...onOperator(stage), ...choices }) as const;

const SETTINGS = { channel: 'stable', installPlanApproval: 'Automatic', config: { env: ENV } };
export const NEW_CONFIG = {
  env: [...ENV, { name: 'PROXY', value: `https://me:${PASSWORD}@proxy.example.com` }],
  resources: { limits: { memory: '512Mi' } },
};

export const changing = (stage: Stage, changes: object = { channel: 'fast', config: NEW_CONFIG }) =>
  ({ action: 'change', ...onOperator(stage), base: SETTINGS, wanted: { ...SETTINGS, ...changes } }) as const;

const config = ({ env, ...rest }) => ({ env: expect.arrayContaining(env), ...rest });
const expectChanged = (stage: Stage) =>
  expectRunning(stage, '2.0.0', { channel: 'fast', config: config(NEW_CONFIG) });

async function expectUnchanged(stage: Stage): Promise<void> {
  await expectRunning(stage, undefined, { channel: 'stable', config: config({ env: ENV }) });
  expect(JSON.stringify((await stage.find(Subscriptions)).spec.config)).not.toMatch(/PROXY|512Mi/);
  expect((await stage.list(InstallPlans)).filter(({ spec }) => !spec.approved)).toEqual([]);
}

const livedIn = (request: (stage: Stage) => object) => ({
  isLivedIn: true,
  arrange: async (stage: Stage) => (await installLivedIn(stage), request(stage)),
});

export async function leaveAt(stage: Stage, request, step: string): Promise<void> {
  expect(await run(stage, request, { leavesAt: step })).toMatchObject({
    state: 'cancelled',
    unfinished: [onPackage(stage)],
  });
}

/** A backup says that it lacks the edits to the CSV, and what the operator does not own. */
export const isInBackup = ({ kind, name }: Possession): boolean =>
  kind.kind !== Csvs.kind && name !== 'bystander';

export async function backUp(stage: Stage) {
  const backup = await takeBackup(new Tab(stage).cluster, stage.name, stage.name);
  return objectsInBackup(backupText(backup));
}

export async function deleteEverything(stage: Stage): Promise<void> {
  for (const [kind, name] of [
    [Namespaces, stage.name],
    [Crds, crdNameOf(stage)],
  ] as const) {
    await stage.user.delete(kind, { metadata: { name } });
    await eventually(async () => expect(await stage.find(kind, name)).toBeUndefined());
  }
}

const instanceNames = async (stage: Stage) => (await stage.list(databasesOf(stage))).map(nameOf);

const RUNS = { expectDone: (stage: Stage) => expectRunning(stage, '1.0.0'), expectUndone: expectAbsent };

async function expectReinstalled(stage: Stage): Promise<void> {
  await expectRunning(stage, undefined, { channel: 'stable', config: config({ env: ENV }) });
  const deleted = stage.consents
    .flatMap(({ proposal }) => proposal.goes)
    .filter(({ kind }) => kind.kind === Csvs.kind);
  expect(deleted).not.toEqual([]);
  expect((await stage.list(Csvs))[0].metadata.uid).not.toBe(deleted[0].object.metadata.uid);
}

export const OPERATOR_SCENES: Scene[] = [
  {
    name: 'install-in-new-namespace',
    action: 'install',
    arrange: async (stage) => installing(stage),
    ...RUNS,
    async expectUndone(stage) {
      await expectAbsent(stage);
      expect(await stage.list(OperatorGroups)).toEqual([]);
    },
  },
  {
    name: 'install-beside-a-group',
    action: 'install',
    async arrange(stage) {
      await makeNamespace(stage);
      await stage.edit(OperatorGroups, 'own', { metadata: { labels: { team: 'data' } } });
      return installing(stage);
    },
    ...RUNS,
  },
  {
    name: 'approve-an-install',
    action: 'approve',
    async arrange(stage) {
      await makeNamespace(stage);
      await subscribe(stage, { installPlanApproval: 'Manual' });
      await waitingPlan(stage);
      return { action: 'approve', ...onOperator(stage) };
    },
    expectDone: (stage) => expectRunning(stage, '1.0.0', { installPlanApproval: 'Manual' }),
  },
  {
    name: 'approve-at-the-gate',
    action: 'approve',
    async arrange(stage) {
      await leaveAt(stage, installing(stage), 'approval');
      await waitingPlan(stage);
      return { action: 'approve', ...onOperator(stage) };
    },
    ...RUNS,
  },
  {
    name: 'change-channel-and-config',
    action: 'change',
    ...livedIn(changing),
    expectDone: expectChanged,
    expectUndone: expectUnchanged,
  },
  {
    name: 'change-config',
    action: 'change',
    ...livedIn((stage) => changing(stage, { config: NEW_CONFIG })),
    expectDone: async (stage) =>
      expect(await stage.find(Subscriptions)).toMatchObject({ spec: { config: config(NEW_CONFIG) } }),
  },
  {
    name: 'uninstall',
    action: 'uninstall',
    ...livedIn(uninstalling),
    onceDone: ['not-installed'],
    async expectDone(stage) {
      await expectAbsent(stage);
      expect(await instanceNames(stage)).toEqual(expect.arrayContaining(['primary', 'replica']));
    },
  },
  {
    name: 'uninstall-with-crds',
    action: 'uninstall',
    ...livedIn((stage) => uninstalling(stage, { deleteCrds: true })),
    onceDone: ['not-installed'],
    isRepeated: true,
    async expectDone(stage) {
      await expectAbsent(stage);
      expect(await stage.find(Crds, crdNameOf(stage))).toBeUndefined();
    },
  },
  {
    name: 'reinstall',
    action: 'reinstall',
    ...livedIn(reinstalling),
    expectDone: expectReinstalled,
    expectUndone: expectUnchanged,
  },
  {
    name: 'restore',
    action: 'restore',
    async arrange(stage) {
      await installLivedIn(stage);
      const objects = await backUp(stage);
      await deleteEverything(stage);
      stage.possessions = stage.possessions.filter(isInBackup);
      return { action: 'restore', objects };
    },
    isRepeated: true,
    restores: true,
    async expectDone(stage) {
      await expectRunning(stage, '1.0.0', { config: { env: ENV } });
      expect(await instanceNames(stage)).toEqual(['primary', 'replica']);
    },
    expectUndone: expectAbsent,
  },
  {
    name: 'resume-a-reinstall',
    action: 'resume',
    async arrange(stage) {
      await installLivedIn(stage);
      await leaveAt(stage, reinstalling(stage), 'subscription');
      return { action: 'resume', ...onPackage(stage) };
    },
    onceDone: ['gone'],
    expectDone: expectReinstalled,
  },
  {
    name: 'undo-an-install',
    action: 'undo',
    async arrange(stage) {
      await leaveAt(stage, installing(stage), 'approval');
      await waitingPlan(stage);
      return { action: 'undo', ...onPackage(stage) };
    },
    onceDone: ['gone'],
    isRepeated: true,
    expectDone: expectAbsent,
  },
  {
    name: 'undo-a-change',
    action: 'undo',
    async arrange(stage) {
      await installLivedIn(stage);
      await leaveAt(stage, changing(stage), 'approval');
      await waitingPlan(stage);
      return { action: 'undo', ...onPackage(stage) };
    },
    onceDone: ['gone'],
    isRepeated: true,
    expectDone: (stage) => eventually(() => expectUnchanged(stage)),
  },
  {
    name: 'discard-a-reinstall',
    action: 'discard',
    async arrange(stage) {
      await installLivedIn(stage);
      await leaveAt(stage, reinstalling(stage), 'old-subscription');
      return { action: 'discard', ...onPackage(stage) };
    },
    onceDone: ['gone'],
    isRepeated: true,
    async expectDone(stage) {
      await expectUnchanged(stage);
      expect(await stage.find(ConfigMaps, `operator-hub-action-${stage.name}`)).toBeUndefined();
    },
  },
  {
    name: 'clear-plans',
    action: 'clear-plans',
    async arrange(stage) {
      await makeNamespace(stage);
      for (const name of ['install-a', 'install-b']) {
        const spec = {
          approval: 'Automatic',
          approved: true,
          clusterServiceVersionNames: [`${name}.v1.0.0`],
        };
        const plan = await stage.create(InstallPlans, name, { spec });
        await stage.user.replace(InstallPlans, { ...plan, status: { phase: 'Failed' } }, 'status');
      }
      return { action: 'clear-plans', namespace: stage.name };
    },
    expectDone: async (stage) => expect(await stage.list(InstallPlans)).toEqual([]),
  },
  {
    name: 'delete-instance',
    action: 'delete-instance',
    ...livedIn((stage) => ({
      action: 'delete-instance',
      kind: databasesOf(stage),
      namespace: stage.name,
      name: 'primary',
    })),
    onceDone: ['gone'],
    expectDone: async (stage) => expect(await instanceNames(stage)).not.toContain('primary'),
  },
];
