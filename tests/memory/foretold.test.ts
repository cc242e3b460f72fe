import { describe, expect, test } from 'vitest';
import { ConfigMaps, Namespaces } from '../../src/kube/kinds.ts';
import { nameOf } from '../../src/kube/objects.ts';
import { pause } from '../../src/kube/pause.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../../src/olm/kinds.ts';
import { object } from '../support/fixtures.ts';
import { MINUTE } from './cluster/clock.ts';
import { expectRunning, makeNamespace, subscribe, waitingPlan } from './support/estate.ts';
import { onStage } from './support/onStage.ts';
import { Stage } from './support/stage.ts';
import { codesOf, run, succeed, Tab, told } from './support/tab.ts';

const namespace = 'alder';
const install = (packageName, more = {}) => ({ action: 'install', namespace, packageName, ...more }) as const;
const csvNames = async (stage) => (await stage.list(Csvs)).map(nameOf).sort();

/** A person who notes each question of the gate, and agrees unless it holds a stop. */
function careful() {
  const asked = [];
  const decide = async (question) => (asked.push(question), codesOf(question, 'stop').length === 0);
  return { asked, decide, said: () => asked.flatMap(({ concerns }) => concerns) };
}

describe("an older version's install modes", () => {
  const withModes = (old, head) => ({
    operators: [
      {
        name: 'alder',
        channels: { stable: ['1.0.0', '2.0.0'] },
        edit([csv], version) {
          for (const mode of csv.spec.installModes)
            mode.supported = (version === '1.0.0' ? old : head).includes(mode.type);
        },
      },
    ],
  });
  const [OWN, ALL] = ['OwnNamespace', 'AllNamespaces'];
  const older = (more = {}) => install('alder', { version: '1.0.0', ...more });

  test.each([[[OWN, ALL]], [[ALL]]])('narrow a new group if no mode was chosen (the head has %s)', (head) =>
    onStage(
      async (stage) => {
        const { decide, asked } = careful();
        await succeed(stage, older(), { decide });
        expect(asked).toEqual([]);
        expect(await stage.list(OperatorGroups)).toMatchObject([{ spec: { targetNamespaces: [namespace] } }]);
        await expectRunning(stage, '1.0.0', { installPlanApproval: 'Manual' });
        await succeed(stage, older());
      },
      withModes([OWN], head),
    ),
  );

  test('an install that was cut short after narrowing resumes', () =>
    onStage(
      async (stage) => {
        expect((await run(stage, older(), { leavesAt: 'upgrades' })).state).toBe('cancelled');
        await succeed(stage, { action: 'resume', namespace, packageName: 'alder' });
        await expectRunning(stage, '1.0.0', { installPlanApproval: 'Manual' });
      },
      withModes([OWN], [OWN, ALL]),
    ));

  test.each([
    ['the mode was chosen', { mode: ALL }, [OWN], [OWN, ALL], false],
    ['the group was there before', {}, [OWN], [OWN, ALL], true],
    ['OLM would upgrade it to a head that is not so narrow', { approval: 'Automatic' }, [OWN], [ALL], false],
    ['only a wider mode fits', {}, [ALL], [OWN], false],
  ])('stop where %s', (_where, choices, old, head, hasGroup) =>
    onStage(
      async (stage) => {
        if (hasGroup) {
          await makeNamespace(stage, []);
          await stage.create(OperatorGroups, namespace, { spec: {} });
        }
        const { decide, said } = careful();
        expect((await run(stage, older(choices), { decide })).state).toBe('failed');
        expect(said()).toMatchObject([{ code: 'unsupported-mode', level: 'stop' }]);
        expect(await csvNames(stage)).toEqual([]);
      },
      withModes(old, head),
    ),
  );

  test('allow a mode that only the head lacks', () =>
    onStage(
      async (stage) => {
        const automatic = await new Tab(stage).propose(older({ mode: OWN, approval: 'Automatic' }));
        expect(codesOf(automatic, 'stop')).toEqual(['unsupported-mode']);
        const { proposal } = await succeed(stage, older({ mode: OWN }));
        expect(codesOf(proposal, 'note')).toContain('unsupported-mode');
      },
      withModes([OWN], [ALL]),
    ));
});

describe('two providers of an API', () => {
  const operators = [
    { name: 'alder', requires: 'birch' },
    { name: 'birch' },
    { name: 'twin', apiOf: 'birch' },
  ];
  const elsewhere = (stage) => new Stage('birch', stage);

  async function waitingElsewhere(stage) {
    const other = elsewhere(stage);
    await makeNamespace(other);
    await subscribe(other, { installPlanApproval: 'Manual' });
    await waitingPlan(other);
    return other;
  }

  test.each([
    ['AllNamespaces', ['api-conflict']],
    ['OwnNamespace', []],
  ])('a dependency that runs elsewhere as %s', (mode, stops) =>
    onStage(
      async (stage) => {
        await succeed(stage, install('birch', { namespace: 'birch', mode }));
        const { decide, said } = careful();
        const { state } = await run(stage, install('alder', { mode: 'OwnNamespace' }), { decide });
        expect(codesOf({ concerns: said() }, 'stop')).toEqual(stops);
        expect(state).toBe(stops.length > 0 ? 'failed' : 'done');
        expect(await csvNames(stage)).toHaveLength(stops.length > 0 ? 0 : 2);
      },
      { operators },
    ),
  );

  test('do not include a Subscription in a namespace that is being deleted', () =>
    onStage(
      async (stage) => {
        const other = await waitingElsewhere(stage);
        for (const [kind, name] of [
          [Subscriptions, 'birch'],
          [OperatorGroups, 'own'],
        ])
          await other.patch(kind, name, { metadata: { finalizers: ['example.com/hold'] } });
        await stage.user.delete(Namespaces, { metadata: { name: 'birch' } });
        expect(codesOf(await new Tab(stage).propose(install('birch')), 'stop')).toEqual([]);
      },
      { operators },
    ));

  test('stop an approval', () =>
    onStage(
      async (stage) => {
        await succeed(stage, install('twin', { mode: 'AllNamespaces' }));
        await waitingElsewhere(stage);
        const { concerns } = await new Tab(stage).propose({
          action: 'approve',
          namespace: 'birch',
          name: 'birch',
        });
        expect(concerns).toMatchObject([
          { code: 'api-conflict', level: 'stop', message: expect.stringContaining('Twin in alder') },
        ]);
      },
      { operators },
    ));

  test.each([
    ['birch', 'AllNamespaces', ['api-conflict']],
    ['twin', 'AllNamespaces', ['api-conflict']],
    ['twin', 'OwnNamespace', []],
    ['alder', 'AllNamespaces', []],
  ])('%s as %s, beside a Subscription with no CSV yet', (name, mode, stops) =>
    onStage(
      async (stage) => {
        await waitingElsewhere(stage);
        expect(codesOf(await new Tab(stage).propose(install(name, { mode })), 'stop')).toEqual(stops);
      },
      { operators },
    ),
  );
});

describe('the plan of a channel that was left', () => {
  const [MANUAL, AUTOMATIC] = [{ installPlanApproval: 'Manual' }, { installPlanApproval: 'Automatic' }];
  async function change(stage, changes) {
    const { channel, installPlanApproval } = (await stage.find(Subscriptions)).spec;
    const base = { channel, installPlanApproval };
    await succeed(stage, {
      action: 'change',
      namespace,
      name: 'alder',
      base,
      wanted: { ...base, ...changes },
    });
  }
  async function onFast(stage) {
    await succeed(stage, install('alder', { mode: 'OwnNamespace', approval: 'Manual' }));
    await change(stage, { channel: 'fast' });
    await waitingPlan(stage);
  }
  const backByHand = (stage) => stage.patch(Subscriptions, 'alder', { spec: { channel: 'stable' } });

  test.each([
    ['switching back', (stage) => change(stage, { channel: 'stable' }), MANUAL],
    ['switching back as Automatic', (stage) => change(stage, { channel: 'stable', ...AUTOMATIC }), AUTOMATIC],
    [
      'Automatic, after kubectl',
      (stage) => backByHand(stage).then(() => change(stage, AUTOMATIC)),
      AUTOMATIC,
    ],
  ])('goes with %s', (_how, leave, spec) =>
    onStage(async (stage, { settle }) => {
      await onFast(stage);
      await leave(stage);
      await settle();
      await expectRunning(stage, '1.0.0', { channel: 'stable', ...spec });
      expect((await stage.list(InstallPlans)).filter((plan) => !plan.spec.approved)).toEqual([]);
    }),
  );

  test('stops an approval', () =>
    onStage(async (stage) => {
      const stops = async () =>
        codesOf(await new Tab(stage).propose({ action: 'approve', namespace, name: 'alder' }), 'stop');
      await onFast(stage);
      expect(await stops()).toEqual([]);
      await backByHand(stage);
      expect(await stops()).toEqual(['other-version']);
    }));
});

describe('a namespace that is blocked', () => {
  const operators = [{ name: 'alder' }, { name: 'birch' }];

  test('is named before any write, in the words of the doctor, until it is cured', () =>
    onStage(
      async (stage, { settle }) => {
        await makeNamespace(stage);
        await subscribe(stage, { channel: 'gone' });
        await settle();
        const tab = new Tab(stage);
        const outcome = await tab.run(install('birch'), { declines: ['namespace-blocked'] });
        expect([outcome.codes, tab.writes]).toEqual([['namespace-blocked'], 0]);
        expect(told(outcome)).toMatch(/channel.*gone/i);
        expect(told(outcome)).not.toContain('constraints not satisfiable');
        await stage.patch(Subscriptions, 'alder', { spec: { channel: 'stable' } });
        expect(codesOf(await new Tab(stage).propose(install('birch')), 'stop')).toEqual([]);
      },
      { operators },
    ));

  test('costs a healthy one no diagnosis', () =>
    onStage(
      async (stage) => {
        await succeed(stage, install('alder'));
        const tab = new Tab(stage);
        await tab.run(install('birch'), { leavesAt: 'intent' });
        expect(tab.calls.length).toBeGreaterThan(0);
        expect(tab.calls.filter(({ url }) => /deployments|pods/.test(url.pathname))).toEqual([]);
      },
      { operators },
    ));
});

describe('one harmful install among four at once', () => {
  const edit = (manifests) =>
    manifests.push(object(ConfigMaps, undefined, 'taken', { data: { of: 'bundle' } }));
  const harmless = ['ash', 'elm', 'fir'];
  const operators = [
    ...harmless.map((name) => ({ name })),
    { name: 'yew', edit },
    { name: 'ivy', requires: 'yew' },
  ];

  test.each([
    ['yew', false, 1],
    ['yew', false, 2],
    ['yew', true, 3],
    ['ivy', false, 4],
  ])('asks only whoever installs %s (accepted: %s, seed %s)', (harmful, accepts, seed) =>
    onStage(
      async (stage) => {
        await makeNamespace(stage);
        await stage.create(ConfigMaps, 'taken', { data: { of: 'user' } });
        const { decide, asked } = careful();
        const outcomes = await Promise.all([
          run(stage, install(harmful), { decide: () => pause(MINUTE).then(() => accepts) }),
          ...harmless.map((name) => run(stage, install(name), { decide })),
        ]);
        expect(asked).toEqual([]);
        expect(outcomes.map(({ state }) => state)).toEqual([
          accepts ? 'done' : 'failed',
          'done',
          'done',
          'done',
        ]);
        expect(await csvNames(stage)).toHaveLength(accepts ? 4 : 3);
        expect((await stage.find(ConfigMaps, 'taken')).data.of).toBe(accepts ? 'bundle' : 'user');
      },
      { operators, seed },
    ),
  );

  test('is not waited for once nobody runs it', () =>
    onStage(
      async (stage) => {
        await makeNamespace(stage);
        await stage.create(ConfigMaps, 'taken', { data: { of: 'user' } });
        await run(stage, install('yew'), { leavesAt: 'approval' });
        const { decide, said } = careful();
        expect((await run(stage, install('ash'), { decide })).state).toBe('failed');
        expect(said().map(({ message }) => message)).toContainEqual(expect.stringContaining('yew.v1.0.0'));
      },
      { operators },
    ));
});

describe('once the plan is known, a person is asked', () => {
  const granting = (name, field, resource, verb, channels?) => ({
    name,
    channels,
    edit: ([csv]) =>
      (csv.spec.install.spec[field] = [
        {
          serviceAccountName: `${name}-operator`,
          rules: [{ apiGroups: [resource === '*' ? '*' : ''], resources: [resource], verbs: [verb] }],
        },
      ]),
  });
  const operators = [
    { name: 'plain' },
    { name: 'needy', requires: 'plain' },
    granting('admin', 'clusterPermissions', '*', '*'),
    granting('nosy', 'permissions', 'secrets', 'list'),
    granting('alder', 'clusterPermissions', 'secrets', 'get', {
      stable: ['1.0.0'],
      fast: ['1.0.0', '2.0.0'],
    }),
  ];

  test.each([
    ['plain', 'AllNamespaces', []],
    ['needy', 'OwnNamespace', ['unnamed-operator']],
    ['admin', 'OwnNamespace', ['sweeping-rights']],
    ['nosy', 'AllNamespaces', ['sweeping-rights']],
    ['nosy', 'OwnNamespace', []],
  ])('of %s as %s about %j', (name, mode, codes) =>
    onStage(
      async (stage) => {
        const asked = [];
        const decide = async (question) => (asked.push(...codesOf(question, 'note')), false);
        const { state } = await run(stage, install(name, { mode }), { decide });
        expect([asked, state]).toEqual([codes, codes.length > 0 ? 'failed' : 'done']);
        expect(await csvNames(stage)).toHaveLength(codes.length > 0 ? 0 : 1);
      },
      { operators },
    ),
  );

  test('but not again about rights that the operator already has', () =>
    onStage(
      async (stage) => {
        const { decide, asked } = careful();
        const base = { channel: 'stable', installPlanApproval: 'Automatic' };
        const target = { namespace, name: 'alder' };
        await succeed(stage, install('alder'), { decide });
        await succeed(stage, { action: 'reinstall', ...target }, { decide });
        await succeed(
          stage,
          { action: 'change', ...target, base, wanted: { ...base, channel: 'fast' } },
          { decide },
        );
        await expectRunning(stage, '2.0.0');
        expect(asked).toHaveLength(1);
      },
      { operators },
    ));
});
