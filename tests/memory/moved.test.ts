import { expect, test } from 'vitest';
import { Secrets } from '../../src/kube/kinds.ts';
import { pause } from '../../src/kube/pause.ts';
import { CatalogSources, Subscriptions } from '../../src/olm/kinds.ts';
import { CATALOG_ADDRESS } from '../../src/sandbox/olm/world.ts';
import { changing, NEW_CONFIG, reinstalling, uninstalling } from './scenes/operators.ts';
import { addSource, expectServing, formOf } from './scenes/sources.ts';
import { writesBy } from './support/audit.ts';
import {
  databasesOf,
  ENV,
  expectAbsent,
  expectRunning,
  installLivedIn,
  onOperator,
  secretData,
  subscribe,
} from './support/estate.ts';
import { atWrite, once } from './support/faults.ts';
import { audit, onStage, publishUpgrade } from './support/onStage.ts';
import { run, succeed, Tab, told } from './support/tab.ts';

const declines = ['may-be-running'];

test.each([0, 20, 200, 1000, 3000, 8000])(
  'of two reinstalls %i ms apart, one runs and the other is told who holds it',
  (ms) =>
    onStage(async (stage, cluster) => {
      await installLivedIn(stage);
      const outcomes = await Promise.all([
        new Tab(stage, 'ann').run(reinstalling(stage), { declines }),
        pause(ms).then(() => new Tab(stage, 'bob').run(reinstalling(stage), { declines })),
      ]);
      expect(outcomes.filter(({ state }) => state === 'done')).toHaveLength(1);
      const [winner, loser] = outcomes[0].state === 'done' ? ['ann', 1] : ['bob', 0];
      expect(told(outcomes[loser])).toContain(`${winner} is running it`);
      expect(await stage.find(Secrets, 'license')).toMatchObject(secretData('key'));
      await audit(stage, cluster);
    }),
);

test('a reinstall writes nothing when an upgrade has landed at its prompt, and then keeps the new version', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const tab = new Tab(stage);
    const proposal = await tab.propose(reinstalling(stage));
    await publishUpgrade(stage, cluster);
    await cluster.settle();
    const ending = await tab.execute(proposal);
    expect(ending.state).toBe('changed');
    expect(tab.writes).toBe(0);
    expect(await tab.execute(ending.proposal)).toMatchObject({ state: 'done' });
    await expectRunning(stage, '1.1.0');
  }));

test.each([1, 2, 3])('an uninstall leaves no successor running when an upgrade begins at write %i', (nth) =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const fault = once(
      atWrite(nth),
      async (send) => (await publishUpgrade(stage, cluster), await pause(900), send()),
    );
    const outcome = await new Tab(stage, 'first', fault).run(uninstalling(stage));
    expect([fault.happened, outcome.state], told(outcome)).toEqual([true, 'done']);
    await expectAbsent(stage);
    await audit(stage, cluster);
    await expectAbsent(stage);
  }),
);

test.each([
  ['a Secret', (stage) => stage.patch(Secrets, 'root-ca', secretData('renewed'))],
  ['an owned instance', (stage) => stage.patch(databasesOf(stage), 'replica', { spec: { size: 2 } })],
])('%s that would go, and was edited at the prompt, is shown again', (_name, edit) =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const tab = new Tab(stage);
    const proposal = await tab.propose(uninstalling(stage, { deleteInstances: true }));
    await edit(stage);
    expect(await tab.execute(proposal)).toMatchObject({ state: 'changed' });
    expect(tab.writes).toBe(0);
  }),
);

test('settings are merged with what was changed while their dialog was open, down to list items', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const [theirs, mine] = [
      { name: 'THEIRS', value: '1' },
      { name: 'MINE', value: '2' },
    ];
    await stage.patch(Subscriptions, 'alder', { spec: { config: { env: [...ENV, theirs] } } });
    await succeed(stage, changing(stage, { config: { env: [...ENV, mine] } }));
    expect(new Set((await stage.find(Subscriptions)).spec.config.env)).toEqual(
      new Set([...ENV, theirs, mine]),
    );
  }));

test('a variable that is added while a change waits at the gate is not overwritten', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const theirs = { name: 'THEIRS', value: '1' };
    setTimeout(
      () => stage.patch(Subscriptions, 'alder', { spec: { config: { env: [...ENV, theirs] } } }),
      3000,
    );
    await succeed(stage, changing(stage));
    expect(new Set((await stage.find(Subscriptions)).spec.config.env)).toEqual(
      new Set([...NEW_CONFIG.env, theirs]),
    );
  }));

test('where both changed the same setting, nothing is written until the user has chosen', () =>
  onStage(async (stage, { store }) => {
    await installLivedIn(stage);
    const config = (value: string) => ({ config: { env: [{ name: 'TOKEN', value }] } });
    const request = changing(stage, config('mine'));
    const atPrompt = () => stage.patch(Subscriptions, 'alder', { spec: config('theirs') });
    const outcome = await new Tab(stage, 'first').run(request, { atPrompt });
    expect(outcome).toMatchObject({ state: 'refused', codes: ['conflict'] });
    expect(writesBy(store.journal, 'first')).toEqual([]);
    await succeed(stage, { ...request, choices: { [outcome.proposal.clashes[0].path]: 'mine' } });
    expect((await stage.find(Subscriptions)).spec).toMatchObject(config('mine'));
  }));

test("a source's edit keeps what was changed while its dialog was open", () =>
  onStage(async (stage) => {
    await addSource(stage);
    await stage.patch(CatalogSources, 'alder', { spec: { priority: 7 } });
    await succeed(stage, {
      action: 'edit-source',
      base: formOf(stage),
      wanted: formOf(stage, { title: 'Ours' }),
    });
    expect((await stage.find(CatalogSources)).spec).toMatchObject({ priority: 7, displayName: 'Ours' });
  }));

test('removing a source names a Subscription that was made since its review', () =>
  onStage(async (stage) => {
    await addSource(stage);
    const atPrompt = () => subscribe(stage, { source: 'alder', sourceNamespace: 'alder' }, 'newcomer');
    const outcome = await run(
      stage,
      { action: 'remove-source', ...onOperator(stage) },
      { atPrompt, declines: ['dependents'] },
    );
    expect(outcome.state).toBe('refused');
    expect(told(outcome)).toContain('newcomer');
    await expectServing(stage);
  }));

test('a source that was edited to a bad address works again after Cancel, or after entering the old one', () =>
  onStage(async (stage, cluster) => {
    await addSource(stage);
    const [good, bad] = [formOf(stage), formOf(stage, { location: 'nowhere.example.com:1' })];
    const breaking = { action: 'edit-source', base: good, wanted: bad } as const;
    const tab = new Tab(stage);
    setTimeout(() => tab.cancel(), 10_000);
    expect(await tab.run(breaking)).toMatchObject({ state: 'cancelled' });
    await cluster.settle();
    await expectServing(stage);

    await run(stage, breaking, { leavesAt: 'packages' });
    await cluster.settle();
    // The form still starts from what it showed when it was opened.
    const stale = await run(
      stage,
      { action: 'edit-source', base: good, wanted: good },
      { timeoutMs: 30_000 },
    );
    expect(stale.state).toBe('failed');
    await succeed(stage, { action: 'edit-source', base: bad, wanted: good });
    expect((await stage.find(CatalogSources)).spec.address).toBe(CATALOG_ADDRESS);
    await expectServing(stage);
  }));
