import { expect } from 'vitest';
import type { ActionRequest } from '../../../src/engine/request.ts';
import { pause } from '../../../src/kube/pause.ts';
import { Subscriptions } from '../../../src/olm/kinds.ts';
import { changing, reinstalling, uninstalling } from '../scenes/operators.ts';
import type { Scene } from '../scenes/scene.ts';
import { writesBy } from '../support/audit.ts';
import { ENV, expectAbsent, expectRunning } from '../support/estate.ts';
import { atWrite, once } from '../support/faults.ts';
import { audit } from '../support/onStage.ts';
import { finish, intentOn } from '../support/recovery.ts';
import { eventually } from '../support/stage.ts';
import { Tab, told, type Outcome } from '../support/tab.ts';
import { attempt, upTo, type Setting, type Size, type Trial } from './setting.ts';

const RIVAL_ENV = { name: 'RIVAL', value: 'yes' };

/** Each gives its request, and what is true once that has succeeded. */
const RIVALS: Record<string, (setting: Setting) => [ActionRequest, () => Promise<void>]> = {
  'the same request': ({ request, scene, stage }) => [request, () => scene.expectDone(stage)],
  'an uninstall': ({ stage }) => [uninstalling(stage), () => expectAbsent(stage)],
  'a reinstall': ({ stage }) => [reinstalling(stage), () => eventually(() => expectRunning(stage), 5000)],
  'a change of settings': ({ stage }) => [
    changing(stage, { config: { env: [...ENV, RIVAL_ENV] } }),
    async () => stage.note(Subscriptions, stage.name, { spec: { config: { env: [RIVAL_ENV] } } }),
  ],
};

/** Runs `meanwhile` at the prompt for 0, and otherwise beside the action from just before that write. */
async function beside(
  setting: Setting,
  nth: number,
  meanwhile: () => Promise<unknown>,
  isAlone?: () => boolean,
) {
  const declines = ['may-be-running'];
  if (nth === 0) return attempt(setting, undefined, { declines, atPrompt: meanwhile }, isAlone);
  let other: Promise<unknown>;
  const fault = once(atWrite(nth), async (send) => {
    other = meanwhile();
    other.catch(() => undefined);
    await pause(setting.cluster.random() * 3000);
    const response = await send();
    setting.stage.heldUp.add(
      setting.cluster.store.journal.findLast(({ actor }) => actor === 'first')?.version,
    );
    return response;
  });
  const outcome = await attempt(setting, fault, { declines }, isAlone);
  await other;
  return outcome;
}

/** Whoever was stopped has left nothing half done, or an intent that can be resumed. */
async function auditAfterRivalry(
  { stage, cluster, scene, request }: Setting,
  outcomes: Outcome[],
): Promise<void> {
  if (await intentOn(stage)) {
    expect(
      outcomes.flatMap(({ unfinished = [] }) => unfinished),
      'nobody said that it is unfinished',
    ).not.toEqual([]);
    await finish(stage, scene, request);
  }
  await audit(stage, cluster);
}

export const rivals = (scene: Scene, { writes }: Size): Trial[] =>
  [0, ...upTo(writes)].flatMap((nth) =>
    Object.keys(RIVALS)
      .slice(0, scene.isLivedIn && scene.action !== 'delete-instance' ? undefined : 1)
      .map((name): Trial => [
        `${name} is made ${nth ? `at write ${nth}` : 'at the prompt'}`,
        async (setting) => {
          const [request, expectDone] = RIVALS[name](setting);
          let theirs: Outcome;
          // What a later action has changed again is no false success.
          const hasJustWritten = (tab: string) =>
            writesBy(setting.cluster.store.journal, tab).some(({ at }) => at > Date.now() - 5000);
          async function rival() {
            theirs = await new Tab(setting.stage, 'rival').run(request, { declines: ['may-be-running'] });
            if (theirs.state === 'done' && (name === 'a change of settings' || !hasJustWritten('first')))
              await expectDone();
          }
          const ours = await beside(setting, nth, rival, () => nth === 0 || !hasJustWritten('rival'));
          expect([ours.state, theirs.state], `${told(ours)} / ${told(theirs)}`).toContain('done');
          await auditAfterRivalry(setting, [ours, theirs]);
        },
      ]),
  );
