import { expect, test } from 'vitest';
import {
  ClusterRoleBindings,
  ConfigMaps,
  Crds,
  Deployments,
  RoleBindings,
  Secrets,
} from '../../src/kube/kinds.ts';
import { nameOf } from '../../src/kube/objects.ts';
import { Csvs, Subscriptions } from '../../src/olm/kinds.ts';
import { object } from '../support/fixtures.ts';
import { leaveAt, reinstalling } from './scenes/operators.ts';
import { idOf, writesBy } from './support/audit.ts';
import { crdNameOf, databasesOf, expectRunning, installLivedIn, onPackage } from './support/estate.ts';
import { onStage } from './support/onStage.ts';
import type { Stage } from './support/stage.ts';
import { run, succeed, Tab, told } from './support/tab.ts';

const NAME = 'operator-hub-action-alder';

const forge = (stage: Stage, intent: object) =>
  stage.create(ConfigMaps, NAME, {
    metadata: { labels: { 'operator-hub/intent': intent.action } },
    data: { intent: JSON.stringify({ format: 1, packageName: 'alder', subscription: 'alder', ...intent }) },
  });

/** Leaves a reinstall after its deletion, and changes what it has kept. */
async function tamper(stage: Stage, change: (kept) => void): Promise<void> {
  await leaveAt(stage, reinstalling(stage), 'subscription');
  const kept = JSON.parse(atob((await stage.find(Secrets, NAME)).data.stash));
  change(kept);
  await stage.patch(Secrets, NAME, { data: { stash: btoa(JSON.stringify(kept)) } });
}

const resuming = (stage: Stage) => ({ action: 'resume', ...onPackage(stage) }) as const;

test('a forged uninstall stops, and even once accepted deletes no instance or CRD', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    const crdNames = [crdNameOf(stage), 'subscriptions.operators.coreos.com'];
    await forge(stage, {
      action: 'uninstall',
      csvNames: [],
      crdNames,
      deleteInstances: true,
      deleteCrds: true,
      backedUp: true,
    });
    expect(await run(stage, resuming(stage), { declines: ['resumes', 'owned-data'] })).toMatchObject({
      codes: ['resumes', 'owned-data'],
    });
    await succeed(stage, resuming(stage));
    expect(await stage.list(databasesOf(stage))).toHaveLength(2);
    for (const name of crdNames) expect(await stage.find(Crds, name)).toBeDefined();
  }));

test.each(['install', 'restore', 'change', 'reinstall', 'unheard-of'])(
  'undoing a forged %s takes nothing from an operator that runs',
  (action) =>
    onStage(async (stage, { store }) => {
      await installLivedIn(stage);
      const install = {
        catalog: 'demo',
        catalogNamespace: 'olm',
        channel: 'stable',
        mode: 'OwnNamespace',
        targets: [],
        approval: 'Manual',
      };
      const oldUids = [(await stage.find(Subscriptions)).metadata.uid];
      const before = { channel: 'fast', installPlanApproval: 'Manual' };
      await forge(stage, {
        action,
        ...install,
        csv: 'alder.v1.0.0',
        csvNames: [],
        oldUids,
        makesGroup: true,
        before,
        channel: 'stable',
      });
      const outcome = await new Tab(stage, 'admin').run({ action: 'undo', ...onPackage(stage) });
      expect(outcome.state, told(outcome)).toBe('done');
      expect(writesBy(store.journal, 'admin').map(({ before, after }) => idOf(after ?? before))).toEqual([]);
    }),
);

test('a forged restore names no file and no object', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await forge(stage, {
      action: 'restore',
      makesGroup: false,
      file: '/etc/passwd',
      objects: [object(Secrets, 'olm', 'planted')],
    });
    expect(await run(stage, resuming(stage))).toMatchObject({ state: 'refused', codes: ['cannot-resume'] });
  }));

test("a forged Secret puts back nothing but the operator's own objects", () =>
  onStage(async (stage, { store }) => {
    await installLivedIn(stage);
    await stage.create(RoleBindings, 'admins', { subjects: [] });
    const subjects = [{ kind: 'User', name: 'forger' }];
    await tamper(stage, (kept) => {
      kept.owned.push(
        object(ClusterRoleBindings, undefined, 'planted', { subjects }),
        object(RoleBindings, 'alder', 'planted', { subjects }),
        object(RoleBindings, 'alder', 'admins', { subjects }),
        object(Deployments, 'alder', 'planted', {
          spec: { template: { metadata: {}, spec: { containers: [] } } },
        }),
        object(ConfigMaps, 'alder', 'bystander', { data: { of: 'forger' } }),
        object(Secrets, 'olm', 'elsewhere', { data: {} }),
      );
      const owners = JSON.stringify([{ apiVersion: Csvs.apiVersion, kind: Csvs.kind, name: 'alder.v1.0.0' }]);
      const metadata = { annotations: { 'operator-hub/owners': owners } };
      kept.detached.push(object(databasesOf(stage), 'alder', 'primary', { metadata }));
      kept.subscription.metadata.namespace = 'operators';
      kept.subscription.spec.name = 'another';
    });
    const tab = new Tab(stage, 'admin');
    expect(await tab.run(resuming(stage))).toMatchObject({ state: 'done' });
    await expectRunning(stage, '1.0.0', { name: 'alder' });
    const written = writesBy(store.journal, 'admin').map(({ before, after }) => after ?? before);
    expect(written.filter((each) => each.metadata.namespace !== 'alder').map(idOf)).toEqual([]);
    expect(
      written.map(nameOf).filter((name) => ['planted', 'admins', 'bystander', 'primary'].includes(name)),
    ).toEqual([]);
    expect(
      tab.events
        .filter(({ type }) => type === 'notice')
        .map(({ message }) => message)
        .join(),
    ).toContain('RoleBinding admins');
  }));

test('a forged edit of the CSV, which could run any image, is not put back without a person', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await tamper(stage, ({ owned }) => {
      const { install } = owned.find(({ kind }) => kind === Csvs.kind).spec;
      install.spec.deployments[0].spec.template.spec.containers[0].image = 'forged';
    });
    expect(await run(stage, resuming(stage), { declines: ['kept-objects'] })).toMatchObject({
      state: 'failed',
      step: 'edits',
    });
    expect(JSON.stringify(await stage.list(Csvs))).not.toContain('forged');
  }));

test('settings from a Secret, which could run any code, are shown before a resumed reinstall subscribes with them', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await tamper(stage, ({ subscription }) =>
      Object.assign(subscription.spec, { source: 'forged', sourceNamespace: 'alder' }),
    );
    const { steps, concerns } = await new Tab(stage).propose(resuming(stage));
    expect([...steps.map(({ title }) => title), ...concerns.map(({ message }) => message)].join()).toContain(
      'alder/forged',
    );
  }));

test('a forged list of parts gets no other Secret deleted', () =>
  onStage(async (stage) => {
    await installLivedIn(stage);
    await forge(stage, { action: 'install' });
    await stage.create(Secrets, NAME, { data: { stash: btoa('{}'), parts: btoa('license,root-ca') } });
    await succeed(stage, { action: 'discard', ...onPackage(stage) });
    expect((await stage.list(Secrets)).map(nameOf)).toEqual(['license', 'primary-login', 'root-ca']);
  }));
