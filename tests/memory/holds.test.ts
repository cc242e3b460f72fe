import { expect, test } from 'vitest';
import { pause } from '../../src/kube/pause.ts';
import { MINUTE } from './cluster/clock.ts';
import { SCENES } from './scenes/all.ts';
import { changing, installing, leaveAt, reinstalling, uninstalling } from './scenes/operators.ts';
import { databasesOf, expectRunning, installLivedIn, makeNamespace, onPackage } from './support/estate.ts';
import { atWrite, death, once } from './support/faults.ts';
import { audit, onStage } from './support/onStage.ts';
import { codesOf, run, succeed, Tab, told } from './support/tab.ts';

const stopsOfResuming = async (stage) =>
  codesOf(await new Tab(stage).propose({ action: 'resume', ...onPackage(stage) }), 'stop');

test.each([0, 60, -60])(
  'a hold is abandoned after three minutes by the API server, whose clock is %i minutes ahead',
  (ahead) =>
    onStage(async (stage, { store }) => {
      await makeNamespace(stage);
      store.skewMs = ahead * MINUTE;
      await new Tab(stage, 'killed', death(atWrite(2), 'after')).run(installing(stage));
      // Another user's clock is off by another amount.
      const renewed = Date.parse(
        store.journal.findLast(({ after }) => after?.kind === 'ConfigMap' && after.data?.intent).after
          .metadata.annotations['operator-hub/renewed'],
      );
      expect(Math.round((renewed - Date.now()) / MINUTE) + 0).toBe(ahead);
      await pause(2.8 * MINUTE);
      expect(await stopsOfResuming(stage)).toEqual(['may-be-running']);
      await pause(0.4 * MINUTE);
      expect(await stopsOfResuming(stage)).toEqual([]);
    }),
);

test('an action keeps its hold for as long as it runs, and a second is told who has it', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const stall = once(
      ({ call }) => call.verb === 'create' && call.plural === 'subscriptions',
      async (send) => (cluster.stopOlm(), send()),
    );
    const running = new Tab(stage, 'ann', stall).run(reinstalling(stage));
    await pause(6 * MINUTE);
    for (const request of [changing(stage), uninstalling(stage), reinstalling(stage)]) {
      const second = await run(stage, request, { declines: ['may-be-running'] });
      expect([second.state, told(second)]).toEqual(['refused', expect.stringContaining('ann is running it')]);
    }
    cluster.startOlm();
    expect(await running).toMatchObject({ state: 'done' });
    await audit(stage, cluster);
  }));

test('of two who take over at once, the later is told so and writes nothing', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    await leaveAt(stage, reinstalling(stage), 'subscription');
    const resume = (tab: Tab) =>
      tab.run({ action: 'resume', ...onPackage(stage) }, { declines: ['may-be-running'] });
    let earlier;
    const overtaken = once(atWrite(1), async (send) => {
      earlier = resume(new Tab(stage, 'ann'));
      await pause(3000);
      return send();
    });
    const later = await resume(new Tab(stage, 'bob', overtaken));
    expect([later.state, told(later)]).toEqual(['refused', expect.stringContaining('ann is running it')]);
    expect(await earlier).toMatchObject({ state: 'done' });
    expect(cluster.store.journal.filter(({ actor }) => actor === 'bob')).toEqual([]);
  }));

test('an action that is run step by step lets go after each, and reaches the same end', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const { steps } = await new Tab(stage).propose(reinstalling(stage));
    for (const { name } of steps)
      await succeed(stage, reinstalling(stage), { only: name, declines: ['may-be-running'] });
    await expectRunning(stage);
    await audit(stage, cluster);
  }));

const WAITS = [
  ...['install-beside-a-group', 'approve-an-install', 'change-channel-and-config', 'reinstall', 'restore'],
  ...['install-extension', 'change-extension', 'add-source', 'no-operator-group'],
];

/** Takes a look at what a tab asks for in two minutes in which nothing changes. */
async function expectQuiet(tab: Tab, running: Promise<unknown>): Promise<void> {
  // The doctor's verdicts also depend on how long a state has lasted, so it is asked again at first.
  await pause(5 * MINUTE);
  const from = tab.calls.length;
  await pause(2 * MINUTE);
  const calls = tab.calls
    .slice(from)
    .filter(({ verb, name }) => verb !== 'watch' && !name?.startsWith('operator-hub-action-'));
  expect(calls.map(({ method, url }) => `${method} ${url.pathname}`)).toEqual([]);
  expect(tab.events.at(-1).type).toBe('wait');
  expect(await Promise.race([running, pause(1)]), 'it is still waiting').toBeUndefined();
}

test.each(WAITS)(
  '%s asks for nothing while it waits for OLM, but to renew its intent and reopen watches',
  (name) => {
    const scene = SCENES.find((each) => each.name === name);
    return onStage(
      async (stage, cluster) => {
        const request = await scene.arrange(stage);
        await cluster.settle();
        cluster.stopOlm();
        const tab = new Tab(stage);
        const running = tab.run(request);
        await expectQuiet(tab, running);
        cluster.startOlm();
        const outcome = await running;
        expect(outcome.state, told(outcome)).toBe('done');
      },
      { name, v1: scene.v1 },
    );
  },
);

test('a deletion asks for nothing while it waits for a finalizer, and is not done until that has gone', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const finalize = (finalizers) => stage.patch(databasesOf(stage), 'primary', { metadata: { finalizers } });
    await finalize(['example.com/clean-up']);
    const tab = new Tab(stage);
    const running = tab.run(uninstalling(stage, { deleteInstances: true }));
    await expectQuiet(tab, running);
    await expectRunning(stage);
    await finalize(null);
    expect(await running).toMatchObject({ state: 'done' });
  }));
