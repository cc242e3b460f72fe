import { expect } from 'vitest';
import type { ActionRequest } from '../../../src/engine/request.ts';
import { ConfigMaps } from '../../../src/kube/kinds.ts';
import type { Scene } from '../scenes/scene.ts';
import { onPackage } from './estate.ts';
import { eventually, type Stage } from './stage.ts';
import { run, succeed, told, type Manner } from './tab.ts';

export const intentOn = (stage: Stage) => stage.find(ConfigMaps, `operator-hub-action-${stage.name}`);

/** What an admin does to finish an action that was cut short: resumes it, or else asks for it again. */
export async function finish(
  stage: Stage,
  scene: Scene,
  request: ActionRequest,
  manner?: Manner,
): Promise<void> {
  const resumes = (await intentOn(stage)) && !scene.isRepeated;
  let outcome = await run(stage, resumes ? { action: 'resume', ...onPackage(stage) } : request, manner);
  if (resumes && outcome.state === 'refused' && outcome.codes.join() === 'cannot-resume') {
    expect(told(outcome)).toContain('changed nothing');
    await succeed(stage, { action: 'discard', ...onPackage(stage) });
    outcome = await run(stage, request);
  }
  if (outcome.state === 'refused' && outcome.codes.every((code) => scene.onceDone?.includes(code)))
    return eventually(() => scene.expectDone(stage));
  expect(outcome.state, told(outcome)).toBe('done');
  await scene.expectDone(stage);
}
