import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { repairRequest } from '../../src/actions/repair/request.ts';
import { LEAVE } from '../../src/engine/run.ts';
import { ConfigMaps, Crds, Secrets } from '../../src/kube/kinds.ts';
import { nameOf } from '../../src/kube/objects.ts';
import { pause } from '../../src/kube/pause.ts';
import { Csvs, Subscriptions } from '../../src/olm/kinds.ts';
import { DEMO_OPERATORS } from '../../src/sandbox/catalog/demo.ts';
import { SIMULATE } from '../../src/sandbox/kubelet/podStatus.ts';
import { hasShared } from '../support/shared.ts';
import { MINUTE } from './cluster/clock.ts';
import { changing, installing, leaveAt, NEW_CONFIG, reinstalling, uninstalling } from './scenes/operators.ts';
import { errorsIn } from './scenes/repairs.ts';
import { expectNothingLeftBehind } from './support/audit.ts';
import {
  crdNameOf,
  databasesOf,
  expectAbsent,
  expectRunning,
  installLivedIn,
  makeNamespace,
  onOperator,
  onPackage,
  operatorNamed,
  secretData,
  subscribe,
  waitingPlan,
  WITH_UPGRADE,
} from './support/estate.ts';
import { atWrite, death, once, silence } from './support/faults.ts';
import { audit, onStage } from './support/onStage.ts';
import { recordedCluster, sharedText } from './support/recorded.ts';
import { run, succeed, Tab, told } from './support/tab.ts';

const resuming = (stage) => ({ action: 'resume', ...onPackage(stage) }) as const;
const writing =
  (verb: string, plural: string) =>
  ({ call }) =>
    call.verb === verb && call.plural === plural;

describe('a change of channel, environment and limit', () => {
  async function reloadWithin5Seconds(stage) {
    await installLivedIn(stage);
    const tab = new Tab(stage);
    setTimeout(() => tab.cancel(LEAVE), 3000);
    const outcome = await tab.run(changing(stage));
    expect(outcome).toMatchObject({ state: 'cancelled', step: 'subscription' });
    return outcome;
  }

  test('lists all three, and saves all three when it is resumed after a reload', () =>
    onStage(async (stage) => {
      const outcomes = [await reloadWithin5Seconds(stage), await succeed(stage, resuming(stage))];
      for (const { proposal } of outcomes)
        expect(proposal.steps.map(({ title }) => title).join()).toMatch(
          /channel fast.*environment.*resources/,
        );
      await expectRunning(stage, '2.0.0', { channel: 'fast', config: NEW_CONFIG });
    }));

  test('is taken back whole by Cancel', () =>
    onStage(async (stage, cluster) => {
      await installLivedIn(stage);
      const { spec } = await stage.find(Subscriptions);
      const tab = new Tab(stage);
      const emit = ({ step }) => step?.name === 'approval' && tab.cancel();
      expect(await tab.run(changing(stage), { emit })).toMatchObject({ state: 'cancelled', unfinished: [] });
      await audit(stage, cluster);
      expect((await stage.find(Subscriptions)).spec).toEqual(spec);
      await expectRunning(stage, '1.0.0');
    }));
});

test('a failed reinstall of a crashing operator does not block the upgrade that cures it', () => {
  const crashing = operatorNamed('alder', {
    channels: WITH_UPGRADE,
    edit([csv], version) {
      if (version === '1.0.0') csv.metadata.annotations[SIMULATE] = 'crash-loop';
    },
  });
  return onStage(
    async (stage, cluster) => {
      await makeNamespace(stage);
      await subscribe(stage, { installPlanApproval: 'Manual', startingCSV: 'alder.v1.0.0' });
      await waitingPlan(stage);
      await run(stage, { action: 'approve', ...onOperator(stage) });
      expect(await run(stage, reinstalling(stage))).toMatchObject({
        state: 'failed',
        step: 'readiness',
        unfinished: [],
      });
      await succeed(stage, { action: 'approve', ...onOperator(stage) });
      await expectRunning(stage, '1.1.0', { installPlanApproval: 'Manual' });
      await audit(stage, cluster);
    },
    { operators: [crashing] },
  );
});

test('a reinstall keeps more than one Secret can hold, also when it is cut short', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const large = () => ({ data: { large: randomBytes(600_000).toString('base64') } });
    await stage.edit(Secrets, 'license', large());
    await stage.edit(ConfigMaps, 'tuning', large());
    await leaveAt(stage, reinstalling(stage), 'subscription');
    await succeed(stage, resuming(stage));
    await audit(stage, cluster);
  }));

test('what is set in a new Secret while a reinstall is cut short stays, and where it clashes the user is told', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    await leaveAt(stage, reinstalling(stage), 'edits');
    await cluster.settle();
    await stage.edit(Secrets, 'license', secretData('added'));
    await stage.patch(Secrets, 'license', { data: { key: btoa('made up by the operator') } });
    const tab = new Tab(stage);
    expect(await tab.run(resuming(stage))).toMatchObject({ state: 'done' });
    expect(tab.events).toContainEqual({
      type: 'notice',
      message: expect.stringMatching(/Secret license, data.key/),
    });
    await audit(stage, cluster);
  }));

test('an edit is put back again when OLM runs its plan a second time', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const reset = () => stage.patch(Secrets, 'license', { data: { key: btoa('trial') } });
    const isPuttingBack = ({ call }) => call.verb === 'update' && call.name === 'license';
    const fault = once(isPuttingBack, async (send) => (setTimeout(reset, 3000), send()));
    expect(await new Tab(stage, 'first', fault).run(reinstalling(stage))).toMatchObject({ state: 'done' });
    expect(fault.happened).toBe(true);
    await pause(3000);
    await audit(stage, cluster);
  }));

test('a discarded reinstall gives nothing back to an owner that the garbage collector is about to take', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    await stage.patch(Csvs, 'alder.v1.0.0', {
      metadata: { finalizers: ['operators.coreos.com/csv-cleanup'] },
    });
    await leaveAt(stage, reinstalling(stage), 'old-csv');
    await stage.user.delete(Csvs, await stage.find(Csvs, 'alder.v1.0.0'));
    await succeed(stage, { action: 'discard', ...onPackage(stage) });
    await stage.patch(Csvs, 'alder.v1.0.0', { metadata: { finalizers: null } });
    await cluster.settle();
    expect(await stage.find(Secrets, 'root-ca')).toMatchObject(secretData('ca'));
  }));

test('an uninstall that ends a reinstall leaves no mark on what that had set aside', () =>
  onStage(async (stage, { store }) => {
    await installLivedIn(stage);
    await leaveAt(stage, reinstalling(stage), 'subscription');
    await succeed(stage, uninstalling(stage));
    await expectNothingLeftBehind(stage, store.all());
  }));

test('a reinstall that a page stops following at readiness is not left unfinished', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    await succeed(stage, reinstalling(stage), { skipReadiness: true });
    await audit(stage, cluster);
  }));

test('an install that is asked for again after a reload makes no second copy', () =>
  onStage(async (stage, cluster) => {
    await leaveAt(stage, installing(stage), 'approval');
    await succeed(stage, installing(stage));
    await expectRunning(stage);
    await audit(stage, cluster);
    expect(
      cluster.store.journal.filter(({ before, after }) => !before && after.kind === Subscriptions.kind),
    ).toHaveLength(1);
  }));

test('a reinstall that is cancelled after the deletion says that the operator is removed, and can be resumed', () =>
  onStage(async (stage, cluster) => {
    await installLivedIn(stage);
    const tab = new Tab(stage);
    const emit = ({ step }) => step?.name === 'subscription' && tab.cancel();
    const outcome = await tab.run(reinstalling(stage), { emit });
    expect(outcome).toMatchObject({ state: 'cancelled', unfinished: [onPackage(stage)] });
    expect(outcome.left).toContain('alder has been removed');
    await succeed(stage, resuming(stage));
    await audit(stage, cluster);
  }));

test('a resumed uninstall says what had been chosen, and deletes no data on that word', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await new Tab(stage, 'killed', death(atWrite(1), 'after')).run(uninstalling(stage, { deleteCrds: true }));
    const { proposal } = await succeed(stage, resuming(stage));
    expect(proposal.concerns.map(({ message }) => message).join()).toContain('begun with its CRDs');
    await expectAbsent(stage);
    expect(await stage.list(databasesOf(stage))).toHaveLength(2);
  }));

test.each([
  ['with the operator gone', writing('create', 'subscriptions'), 'before', 'has been removed'],
  [
    'with a placeholder that blocks its namespace',
    writing('create', 'subscriptions'),
    'after',
    'held-by-operator-hub',
  ],
] as const)(
  'a reinstall that was killed %s is an error, which the doctor repairs',
  (_name, isIt, when, harm) =>
    onStage(async (stage, cluster) => {
      await installLivedIn(stage);
      await new Tab(stage, 'killed', death(isIt, when)).run(reinstalling(stage));
      await pause(4 * MINUTE);
      const found = (await errorsIn(stage)).find(({ code }) => code === 'unfinished-action');
      expect(found.message).toContain(harm);
      const request = repairRequest(found, found.repairs[0], stage.name);
      expect(await run(stage, request, { declines: ['may-be-running'] })).toMatchObject({
        codes: ['may-be-running'],
      });
      await succeed(stage, request);
      await expectRunning(stage);
      await audit(stage, cluster);
    }),
);

describe('with the API server paused', () => {
  function pausedFrom(nth: number) {
    let isPaused = false;
    return (send, request) => {
      isPaused ||= request.write === nth;
      return isPaused ? silence(request) : send();
    };
  }

  test.each([
    ['a timeout', 'failed', () => ({ timeoutMs: 10_000 })],
    ['Cancel', 'cancelled', (tab: Tab) => void setTimeout(() => tab.cancel(), 10_000)],
  ])('%s ends the action within a minute, which says that it is unfinished', (_name, state, arm) =>
    onStage(async (stage) => {
      await makeNamespace(stage);
      const [tab, started] = [new Tab(stage, 'first', pausedFrom(2)), Date.now()];
      const outcome = await tab.run(installing(stage), arm(tab));
      expect(outcome).toMatchObject({ state, unfinished: [onPackage(stage)] });
      expect(Date.now() - started).toBeLessThan(MINUTE);
    }),
  );
});

test('deleting CRDs goes on when OLM resets a conversion webhook as the CSV goes', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const convert = (conversion) => stage.patch(Crds, crdNameOf(stage), { spec: { conversion } });
    await convert({
      strategy: 'Webhook',
      webhook: { clientConfig: { service: { namespace: 'alder', name: 'alder' } } },
    });
    const fault = once(
      writing('delete', Csvs.plural),
      async (send) => (await convert({ strategy: 'None', webhook: null }), send()),
    );
    const tab = new Tab(stage, 'first', fault);
    const outcome = await tab.run(uninstalling(stage, { deleteCrds: true }));
    expect([fault.happened, outcome.state, tab.shown.length], told(outcome)).toEqual([true, 'done', 1]);
    expect(await stage.find(Crds, crdNameOf(stage))).toBeUndefined();
  }));

test('a failure that is definite undoes an install, and a timeout keeps it to be resumed', () =>
  onStage(async (stage, cluster) => {
    const denied = once(
      writing('patch', 'installplans'),
      async () => new Response('{"message":"denied"}', { status: 403 }),
    );
    expect(await new Tab(stage, 'first', denied).run(installing(stage))).toMatchObject({
      state: 'failed',
      unfinished: [],
    });
    await expectAbsent(stage);
    const slow = once(atWrite(3), async (send) => (cluster.stopOlm(), send()));
    const outcome = await new Tab(stage, 'second', slow).run(installing(stage));
    expect(outcome).toMatchObject({ state: 'failed', unfinished: [onPackage(stage)] });
    cluster.startOlm();
    await succeed(stage, resuming(stage), { declines: ['may-be-running'] });
    await audit(stage, cluster);
  }));

describe.skipIf(!hasShared)('what an earlier release left', () => {
  test.each(['held', 'held-no-note'])('%s.json is an error, whose repair frees the namespace', (file) =>
    onStage(
      async (stage, cluster) => {
        const found = (await errorsIn(stage)).find(({ code }) => code === 'unfinished-action');
        await succeed(stage, repairRequest(found, found.repairs[0], stage.name));
        await audit(stage, cluster);
        expect((await stage.list(Subscriptions)).map(nameOf)).toEqual(['amberly']);
        expect(await errorsIn(stage)).toEqual([]);
      },
      { name: 'amberly-system', ...recordedCluster(`faults/openshift/${file}.json`, 'newcomer') },
    ),
  );

  test('an unfinished reinstall is resumed', () =>
    onStage(
      async (stage, cluster) => {
        await makeNamespace(stage);
        for (const { kind, metadata, data } of JSON.parse(
          sharedText('released/4cd555c/unfinished-reinstall-1.json'),
        ).items)
          await stage.create(kind === Secrets.kind ? Secrets : ConfigMaps, metadata.name, {
            metadata: { labels: metadata.labels },
            data,
          });
        await succeed(
          stage,
          { action: 'resume', namespace: 'db', packageName: 'alder-postgres' },
          { declines: ['may-be-running'] },
        );
        expect(await stage.list(Csvs)).toMatchObject([
          { spec: { version: '1.2.0' }, status: { phase: 'Succeeded' } },
        ]);
        expect(await stage.list(Subscriptions)).toMatchObject([
          { spec: { installPlanApproval: 'Automatic' } },
        ]);
        await audit(stage, cluster);
      },
      { name: 'db', operators: DEMO_OPERATORS.slice(0, 1) },
    ));
});
