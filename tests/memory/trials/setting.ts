import { expect } from 'vitest';
import type { ActionRequest } from '../../../src/engine/request.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Scene } from '../scenes/scene.ts';
import { writesBy } from '../support/audit.ts';
import { type Armed } from '../support/faults.ts';
import { audit } from '../support/onStage.ts';
import { finish } from '../support/recovery.ts';
import { type Stage } from '../support/stage.ts';
import { Tab, type Manner } from '../support/tab.ts';

export interface Setting {
  scene: Scene;
  request: ActionRequest;
  stage: Stage;
  cluster: Cluster;
}

/** How many requests the action makes when nothing gets in its way. */
export interface Size {
  writes: number;
  checks: number;
  reads: number;
}

export type Trial = [title: string, play: (setting: Setting) => Promise<void>];

export const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

/** Runs the scene's request, and holds its ending to the cluster as it is at that moment. */
export async function attempt(
  { scene, request, stage, cluster }: Setting,
  fault?: Armed,
  manner?: Manner,
  isAlone = () => true,
) {
  const tab = new Tab(stage, 'first', fault);
  const outcome = await tab.run(request, manner);
  if (fault) expect(fault.happened, 'the fault came about').toBe(true);
  if (outcome.state === 'done' && isAlone()) await scene.expectDone(stage);
  if (outcome.left?.includes('Nothing was changed'))
    expect(writesBy(cluster.store.journal, tab.name), 'it says that nothing was changed').toEqual([]);
  return outcome;
}

/** The end of every trial in which the action was carried out. */
export async function auditDone({ scene, stage, cluster }: Setting): Promise<void> {
  await audit(stage, cluster);
  await scene.expectDone(stage);
}

/** After an undo, it is as before, or it was too late and the action stands. */
export async function auditUndone(setting: Setting, left = ''): Promise<void> {
  const { scene, stage, cluster, request } = setting;
  await cluster.settle();
  if (/too late|had changed stays|changes were made/.test(left) || !scene.expectUndone) {
    if (/restore FILE|had changed stays/.test(left)) await finish(stage, scene, request);
    return auditDone(setting);
  }
  await scene.expectUndone(stage);
  if (scene.restores) stage.possessions.length = 0;
  await audit(stage, cluster);
}
