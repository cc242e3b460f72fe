import { describe, expect, test } from 'vitest';
import { ACTIONS } from '../../src/actions/propose.ts';
import { seeded } from './cluster/clock.ts';
import { SCENES } from './scenes/all.ts';
import type { Scene } from './scenes/scene.ts';
import { isCheck } from './support/faults.ts';
import { audit, onStage } from './support/onStage.ts';
import { Tab, told } from './support/tab.ts';
import { TRIALS } from './trials/all.ts';
import type { Setting } from './trials/setting.ts';

const SEED = Number(process.env.OPERATOR_HUB_TEST_SEED ?? 1);
/** `all`, or a part of the titles of the trials to run. Without it, the seed picks one of each family. */
const CUTS = process.env.OPERATOR_HUB_TEST_CUTS;
const ONLY = CUTS === 'all' ? '' : (CUTS ?? '');

/** Arranges a scene once. Each trial starts from a copy, and has the timing of the run that counts its requests. */
async function prepare(scene: Scene) {
  const options = { name: scene.name, v1: scene.v1, openShift: true, seed: SEED };
  const { request, from, possessions, consents, proposals } = await onStage(async (stage, cluster) => {
    const request = await scene.arrange(stage);
    await cluster.settle();
    return { ...stage, request, from: cluster.save() };
  }, options);
  const play = <T>(trial: (setting: Setting) => Promise<T>) =>
    onStage(
      (stage, cluster) => {
        stage.possessions.push(...possessions);
        stage.consents.push(...consents);
        stage.proposals = proposals;
        return trial({ scene, request, stage, cluster });
      },
      { ...options, from },
    );
  const size = await play(async ({ stage, cluster }) => {
    expect(request.action).toBe(scene.action);
    await expect(scene.expectDone(stage), 'it is not done before it has run').rejects.toThrow();
    const tab = new Tab(stage, 'first');
    const outcome = await tab.run(request);
    expect(outcome.state, told(outcome)).toBe('done');
    expect(tab.shown, 'it asks once').toHaveLength(1);
    await scene.expectDone(stage);
    await audit(stage, cluster);
    return {
      writes: tab.writes,
      checks: tab.calls.filter(isCheck).length,
      reads: tab.calls.filter(({ isWrite, verb }) => !isWrite && verb !== 'watch').length,
    };
  });
  return { play, size };
}

const describeFailure = ({ message, actual, stack }) =>
  [
    message,
    actual && JSON.stringify(actual).slice(0, 500),
    /(?<=tests\/memory\/)\S+\.ts:\d+/.exec(stack)?.[0],
  ]
    .filter(Boolean)
    .join(' | ');

test('every kind of request has a scene', () => {
  expect(new Set(SCENES.map(({ action }) => action))).toEqual(new Set(ACTIONS));
});

describe.each(SCENES.map((scene, index) => [scene.name, scene, index] as const))(
  '%s',
  (_name, scene, index) => {
    let prepared: ReturnType<typeof prepare>;
    const random = seeded(SEED * 1000 + index);
    const families = Object.entries(TRIALS).filter(
      ([, trials]) => trials(scene, { writes: 1, checks: 1, reads: 1 }).length > 0,
    );

    test.each(families)('%s', async (_family, trialsOf) => {
      const { play, size } = await (prepared ??= prepare(scene));
      expect(size.writes).toBeGreaterThan(0);
      const all = trialsOf(scene, size).filter(([title]) => title.includes(ONLY));
      const failures = [];
      for (const [title, trial] of CUTS ? all : [all[Math.floor(random() * all.length)]])
        await play(trial).catch((error) =>
          failures.push(`${title} (seed ${SEED}): ${describeFailure(error)}`),
        );
      if (failures.length > 0) expect.fail(failures.join('\n'));
    });
  },
);
