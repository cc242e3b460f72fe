import { expect } from 'vitest';
import type { ActionRequest } from '../../src/engine/request.ts';
import { Deployments, Secrets, type Kind } from '../../src/kube/kinds.ts';
import { pause } from '../../src/kube/pause.ts';
import { ApiError, ignoring } from '../../src/kube/transport.ts';
import { Subscriptions } from '../../src/olm/kinds.ts';
import { MINUTE } from './cluster/clock.ts';
import type { Cluster } from './cluster/cluster.ts';
import { changing, reinstalling, uninstalling } from './scenes/operators.ts';
import type { Scene } from './scenes/scene.ts';
import { isIntent, tracesIn, writesBy } from './support/audit.ts';
import { databasesOf, ENV, expectAbsent, expectRunning, onPackage, secretData } from './support/estate.ts';
import { atCheck, atRead, atWrite, death, LOSSES, once, sleep, type Armed } from './support/faults.ts';
import { audit, publishUpgrade } from './support/onStage.ts';
import { finish, intentOn } from './support/recovery.ts';
import { eventually, type Stage } from './support/stage.ts';
import { run, Tab, told, type Manner, type Outcome } from './support/tab.ts';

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

type Trial = [title: string, play: (setting: Setting) => Promise<void>];

const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

/** Runs the scene's request, and holds its ending to the cluster as it is at that moment. */
async function attempt(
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
async function auditDone({ scene, stage, cluster }: Setting): Promise<void> {
  await audit(stage, cluster);
  await scene.expectDone(stage);
}

/** After an undo, it is as before, or it was too late and the action stands. */
async function auditUndone(setting: Setting, left = ''): Promise<void> {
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

const deaths = (scene: Scene, { writes }: Size): Trial[] =>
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

const losses = (_scene: Scene, { writes, reads }: Size): Trial[] =>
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

const cancels = (_scene: Scene, { writes }: Size): Trial[] =>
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

const sleeps = (scene: Scene, { writes, checks }: Size): Trial[] =>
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
    return send();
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

const rivals = (scene: Scene, { writes }: Size): Trial[] =>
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

async function ownerOf(stage: Stage, kind: Kind, name: string) {
  const owner = await stage.find(kind, name);
  if (!owner) throw new ApiError(404, `${name} has gone`);
  return owner;
}

const LIVED_IN_EDITS: Record<string, (stage: Stage, cluster: Cluster) => Promise<unknown>> = {
  'an edit of a Secret that the bundle ships': (stage) =>
    stage.edit(Secrets, 'license', secretData('renewed'), { untilUpgrade: true }),
  'an edit of the Subscription': (stage) =>
    stage.edit(Subscriptions, stage.name, { spec: { config: { nodeSelector: { zone: 'b' } } } }),
  'an edit of an instance': (stage) => stage.edit(databasesOf(stage), 'replica', { spec: { paused: true } }),
  'a new instance': (stage) => stage.own(databasesOf(stage), 'late', { spec: { size: 5 } }),
  async 'a new Secret of its Deployment'(stage) {
    await stage.own(
      Secrets,
      'late-ca',
      secretData('late'),
      await ownerOf(stage, Deployments, `${stage.name}-operator`),
    );
  },
  async 'a new Secret of an instance'(stage) {
    await stage.own(
      Secrets,
      'late-login',
      secretData('late'),
      await ownerOf(stage, databasesOf(stage), 'primary'),
    );
  },
  'an upgrade that has landed': async (stage, cluster) => (
    await publishUpgrade(stage, cluster),
    cluster.settle()
  ),
  'an upgrade that has begun': async (stage, cluster) => (
    await publishUpgrade(stage, cluster),
    pause(cluster.random() * 2000)
  ),
};

const editsOf = (scene: Scene) => Object.entries({ ...(scene.isLivedIn && LIVED_IN_EDITS), ...scene.edits });

/** A reinstall may decline to start while OLM upgrades, and is then asked for again. */
async function expectDoneAfterUpgrade(setting: Setting, first: Outcome): Promise<void> {
  const waits = first.state !== 'done' && told(first).includes('OLM is upgrading it now');
  const outcome = waits ? await setting.cluster.settle().then(() => attempt(setting)) : first;
  expect(outcome.state, told(outcome)).toBe('done');
}

const edits = (scene: Scene): Trial[] =>
  editsOf(scene).map(([name, edit]): Trial => [
    `${name} comes at the prompt`,
    async (setting) => {
      const { stage, cluster } = setting;
      const atPrompt = () => edit(stage, cluster);
      await expectDoneAfterUpgrade(setting, await attempt(setting, undefined, { atPrompt }));
      await auditDone(setting);
    },
  ]);

/** It is made just after a write, so the action has read nothing since. With `dies`, another resumes the action. */
const editsMidway = (scene: Scene, { writes }: Size): Trial[] =>
  editsOf(scene).flatMap(([name, edit]) =>
    upTo(writes).flatMap((nth) =>
      [false, true].map((dies): Trial => [
        `${name} comes after write ${nth}${dies ? ', where it dies' : ''}`,
        async (setting) => {
          const { stage, cluster, request } = setting;
          const tryEdit = () => edit(stage, cluster).catch(ignoring(404));
          if (dies) {
            const fault = death(atWrite(nth), 'after');
            await new Tab(stage, 'first', fault).run(request);
            expect(fault.happened, 'the fault came about').toBe(true);
            await cluster.settle();
            await tryEdit();
            await cluster.settle();
            await finish(stage, scene, request);
          } else {
            const fault = once(atWrite(nth), async (send, { call }) => {
              const response = await send();
              if (!response.ok) return response;
              // No client can save what the garbage collector is about to take.
              if (call.verb === 'delete') await cluster.settle();
              const known = stage.possessions.length;
              await tryEdit();
              // Nobody is asked again, in the middle of a run, about an object that they agreed to delete.
              for (const possession of stage.possessions.slice(known)) possession.after = 0;
              return response;
            });
            // An edit can come after the last look, so its success is judged once the cluster has settled.
            await expectDoneAfterUpgrade(setting, await attempt(setting, fault, {}, () => false));
          }
          await auditDone(setting);
        },
      ]),
    ),
  );

export const TRIALS = {
  'cut short': deaths,
  'a lost request or reply': losses,
  cancelled: cancels,
  'taken over in its sleep': sleeps,
  'a rival': rivals,
  'a change at the prompt': edits,
  'a change midway': editsMidway,
};
