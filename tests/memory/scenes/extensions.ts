import { expect } from 'vitest';
import { Crds, Deployments } from '../../../src/kube/kinds.ts';
import { ClusterExtensions } from '../../../src/olm/v1/types.ts';
import {
  crdNameOf,
  databasesOf,
  expectExtensionRunning,
  installExtension,
  onPackage,
} from '../support/estate.ts';
import type { Stage } from '../support/stage.ts';
import { backUp, deleteEverything, uninstalling } from './operators.ts';
import type { Scene } from './scene.ts';

const edits = {
  'a new instance': (stage: Stage) => stage.own(databasesOf(stage), 'late', { spec: { size: 5 } }),
  'an edit of the ClusterExtension': (stage: Stage) =>
    stage.edit(ClusterExtensions, stage.name, { spec: { source: { catalog: { version: '<3.0.0' } } } }),
};

export const EXTENSION_SCENES: Scene[] = [
  {
    name: 'install-extension',
    action: 'install-extension',
    arrange: async (stage) => ({
      action: 'install-extension',
      ...onPackage(stage),
      catalog: 'demo',
      channel: 'stable',
    }),
    expectDone: (stage) => expectExtensionRunning(stage, '1.0.0'),
  },
  {
    name: 'change-extension',
    action: 'change-extension',
    async arrange(stage) {
      await installExtension(stage);
      const base = { channels: ['stable'], version: '' };
      return { action: 'change-extension', name: stage.name, base, wanted: { ...base, channels: ['fast'] } };
    },
    edits,
    expectDone: (stage) => expectExtensionRunning(stage, '2.0.0'),
  },
  {
    name: 'uninstall-extension',
    action: 'uninstall',
    arrange: async (stage) => (await installExtension(stage), uninstalling(stage, { deleteCrds: true })),
    edits,
    isRepeated: true,
    onceDone: ['not-installed'],
    async expectDone(stage) {
      expect(await stage.find(ClusterExtensions)).toBeUndefined();
      expect(await stage.find(Crds, crdNameOf(stage))).toBeUndefined();
      expect(await stage.list(Deployments)).toEqual([]);
    },
  },
  {
    name: 'restore-extension',
    action: 'restore',
    async arrange(stage) {
      await installExtension(stage);
      const objects = await backUp(stage);
      await stage.user.delete(ClusterExtensions, await stage.find(ClusterExtensions));
      await deleteEverything(stage);
      return { action: 'restore', objects };
    },
    isRepeated: true,
    restores: true,
    async expectDone(stage) {
      await expectExtensionRunning(stage, '1.0.0');
      expect(await stage.list(databasesOf(stage))).toHaveLength(2);
    },
    expectUndone: async (stage) => expect(await stage.find(ClusterExtensions)).toBeUndefined(),
  },
].map((scene) => ({ ...scene, v1: true }));
