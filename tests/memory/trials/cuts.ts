import { expect } from 'vitest';
import { pause } from '../../../src/kube/pause.ts';
import { MINUTE } from '../cluster/clock.ts';
import type { Scene } from '../scenes/scene.ts';
import { isIntent, tracesIn, writesBy } from '../support/audit.ts';
import { onPackage } from '../support/estate.ts';
import { atCheck, atRead, atWrite, death, LOSSES, once, sleep } from '../support/faults.ts';
import { audit } from '../support/onStage.ts';
import { finish, intentOn } from '../support/recovery.ts';
import { run, Tab, told, type Manner } from '../support/tab.ts';
import { attempt, auditDone, auditUndone, upTo, type Setting, type Size, type Trial } from './setting.ts';

const RECOVERIES: Record<string, (setting: Setting, manner?: Manner) => Promise<() => Promise<void>>> = {
  async resume(setting, manner) {
    await finish(setting.stage, setting.scene, setting.request, manner);
    return () => auditDone(setting);
  },
  async undo(setting, manner) {
    const outcome = await run(setting.stage, { action: 'undo', ...onPackage(setting.stage) }, manner);
    if (outcome.state === 'refused') {
      expect(outcome.codes).toEqual([(await intentOn(setting.stage)) ? 'cannot-undo' : 'gone']);
      return RECOVERIES.resume(setting, manner);
    }
    expect(outcome.state, told(outcome)).toBe('done');
    return () => auditUndone(setting, outcome.left);
  },
  async discard(setting, manner) {
    const { stage, cluster, scene } = setting;
    if (!(await intentOn(stage))) return RECOVERIES.resume(setting, manner);
    const outcome = await run(stage, { action: 'discard', ...onPackage(stage) }, manner);
    expect(outcome.state, told(outcome)).toBe('done');
    return async () => {
      if (scene.restores) stage.possessions.length = 0;
      await audit(stage, cluster, { allowTraces: true });
      expect(cluster.store.all().filter(isIntent)).toEqual([]);
      // Only a Subscription can stay marked, and then the user has been told what that does.
      const traces = tracesIn(cluster.store.all());
      expect(traces.filter((trace) => !trace.startsWith('Subscription'))).toEqual([]);
      if (traces.length > 0) expect(outcome.left).toMatch(/still Manual|placeholder/);
    };
  },
};

// An undo or a discard that was cut short is asked for again.
const recoveriesOf = ({ action }: Scene) =>
  ['undo', 'discard'].includes(action) ? ['resume'] : Object.keys(RECOVERIES);

export const deaths = (scene: Scene, { writes }: Size): Trial[] =>
  upTo(writes).flatMap((nth) =>
    (['before', 'after'] as const).flatMap((when) =>
      recoveriesOf(scene).map((recovery): Trial => [
        `it dies ${when} write ${nth}, then ${recovery}`,
        async (setting) => {
          const fault = death(atWrite(nth), when);
          await new Tab(setting.stage, 'first', fault).run(setting.request);
          expect(fault.happened, 'the fault came about').toBe(true);
          // Some take over at once, and some find it abandoned.
          const waits = setting.cluster.random() < 0.3;
          if (waits) await pause(3 * MINUTE + 2000);
          await (
            await RECOVERIES[recovery](setting, { declines: waits ? ['may-be-running'] : [] })
          )();
        },
      ]),
    ),
  );

export const losses = (_scene: Scene, { writes, reads }: Size): Trial[] =>
  [
    ...upTo(writes).flatMap((nth) =>
      Object.keys(LOSSES).map((loss) => [`write ${nth}`, () => atWrite(nth), loss] as const),
    ),
    ...upTo(12).map((twelfth) => {
      const nth = Math.ceil((reads * 0.8 * twelfth) / 12);
      return [`read ${nth}`, () => atRead(nth), Object.keys(LOSSES)[twelfth % 4]] as const;
    }),
  ].map(([where, isIt, loss]): Trial => [
    `at ${where}, ${loss}`,
    async (setting) => {
      const outcome = await attempt(setting, once(isIt(), LOSSES[loss]));
      expect(outcome.state, told(outcome)).toBe('done');
      await auditDone(setting);
    },
  ]);

export const cancels = (_scene: Scene, { writes }: Size): Trial[] =>
  upTo(writes).flatMap((nth) =>
    ['before', 'after'].map((when): Trial => [
      `it is cancelled ${when} write ${nth}`,
      async (setting) => {
        const { stage, cluster, scene } = setting;
        const fault = once(atWrite(nth), async (send, { tab }) => {
          if (when === 'after') await send();
          tab.cancel();
          throw new DOMException('Aborted', 'AbortError');
        });
        const outcome = await attempt(setting, fault);
        expect(outcome.state, told(outcome)).toBe('cancelled');
        const isLeft =
          (await intentOn(stage)) && cluster.store.journal.some(({ actor }) => actor === 'first');
        expect(outcome.unfinished, told(outcome)).toEqual(isLeft ? [onPackage(stage)] : []);
        if (
          outcome.unfinished.length === 0 &&
          scene.expectUndone &&
          writesBy(cluster.store.journal, 'first').length > 0
        )
          return auditUndone(setting, outcome.left);
        // It has let go, so nobody needs to take over.
        await (
          await RECOVERIES.resume(setting, { declines: ['may-be-running'] })
        )();
      },
    ]),
  );

export const sleeps = (scene: Scene, { writes, checks }: Size): Trial[] =>
  [
    ...upTo(writes).map((nth) => [`write ${nth}`, () => atWrite(nth)] as const),
    ...upTo(checks).map((nth) => [`check ${nth} of its hold`, () => atCheck(nth)] as const),
  ].flatMap(([where, isIt]) =>
    recoveriesOf(scene).map((recovery): Trial => [
      `it sleeps after ${where}, through another's ${recovery}`,
      async (setting) => {
        const { journal } = setting.cluster.store;
        let [conclude, woke, wasHeld] = [undefined, 0, false];
        const takeover = Promise.withResolvers();
        const fault = sleep(isIt(), async () => {
          wasHeld = journal.some(({ actor }) => actor === 'first') && Boolean(await intentOn(setting.stage));
          if (wasHeld) conclude = await RECOVERIES[recovery](setting).catch(takeover.reject);
          woke = journal.length;
          takeover.resolve(undefined);
        });
        const [outcome] = await Promise.all([attempt(setting, fault, {}, () => !wasHeld), takeover.promise]);
        if (!wasHeld) {
          expect(outcome.state, told(outcome)).toBe('done');
          return auditDone(setting);
        }
        expect(
          journal.slice(woke).filter(({ actor }) => actor === 'first'),
          'it wrote after waking',
        ).toEqual([]);
        await conclude();
      },
    ]),
  );
