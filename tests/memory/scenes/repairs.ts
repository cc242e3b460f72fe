import { expect } from 'vitest';
import { examineCluster } from '../../../src/observer/examine.ts';
import { repairRequest } from '../../../src/actions/repair/request.ts';
import { Subscriptions } from '../../../src/olm/kinds.ts';
import { expectRunning, makeNamespace, subscribe } from '../support/estate.ts';
import { eventually, type Stage } from '../support/stage.ts';
import type { Scene } from './scene.ts';

export const errorsIn = async ({ user, name }: Stage, namespace = name) =>
  (await examineCluster(user, namespace)).findings.filter(({ severity }) => severity === 'error');

/** The doctor's first repair of that finding. */
const repairOf = (code: string, { groups = ['own'], spec = {}, damage = undefined }): Scene => ({
  name: code,
  action: 'repair',
  async arrange(stage) {
    await makeNamespace(stage, groups);
    await subscribe(stage, spec);
    await damage?.(stage);
    return eventually(async () => {
      const found = (await errorsIn(stage)).find((finding) => finding.code === code);
      expect(found, code).toBeDefined();
      return repairRequest(found, found.repairs[0], stage.name);
    });
  },
  onceDone: ['gone'],
  expectDone: (stage) => expectRunning(stage, '1.0.0'),
  // What it has mended stays.
  expectUndone: async (stage) =>
    expect((await stage.find(Subscriptions)).spec.installPlanApproval).toBe('Automatic'),
});

export const REPAIR_SCENES: Scene[] = [
  repairOf('no-operator-group', { groups: [] }),
  repairOf('many-operator-groups', { groups: ['one', 'two'] }),
  repairOf('channel-not-found', { spec: { channel: 'stabel' } }),
  repairOf('version-not-found', { spec: { startingCSV: 'version-not-found.v9.0.0' } }),
  repairOf('duplicate-subscription', {
    async damage(stage) {
      await eventually(() => expectRunning(stage));
      await subscribe(stage, {}, 'twin');
    },
  }),
];
