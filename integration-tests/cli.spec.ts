import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments } from 'yaml';
import {
  ClusterRoles,
  ConfigMaps,
  Crds,
  namespacedKind,
  Namespaces,
  Secrets,
  ServiceAccounts,
} from '../src/kube/kinds.ts';
import { ownerReferenceTo } from '../src/kube/objects.ts';
import { GATE, HELD_CSV } from '../src/olm/gate.ts';
import { intentName } from '../src/olm/intents.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import { runHub, spawnHub } from '../tests/support/hub.ts';
import { argsOf, cli, fails, succeeds } from './support/cli.ts';
import { instanceKind } from './support/cluster.ts';
import { expect, test } from './support/test.ts';

const Claims = namespacedKind('v1', 'PersistentVolumeClaim');
const CLAIM = { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } } };

test('nothing is written by a dry run, without consent, or on bad input', async ({ cluster }) => {
  const namespace = cluster.newName();
  const { code, stdout } = await cli(`install acorn -n ${namespace} --dry-run --json`);
  expect([
    code,
    JSON.parse(stdout)
      .steps.map(({ name }) => name)
      .join(' '),
  ]).toEqual([0, 'namespace intent operator-group subscription approval upgrades readiness finish']);
  expect(await cli(`install acorn -n ${namespace}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('pass --yes'),
  });
  for (const [line, words] of [
    ['install nothing', 'No catalog offers a package nothing'],
    ['install acorn --channel beta', 'There is no channel beta; there are 2.0 and stable'],
    ['install acorn --version 9.9.9', 'has no version 9.9.9; it has 1.1.0 and 1.0.0'],
    ['install homebody --mode all', 'Refused [unsupported-mode]'],
    ['install acorn --step nothing', 'the steps are namespace, intent'],
    ['uninstall acorn', 'acorn is not installed'],
    ['reinstall acorn', 'has no Subscription'],
  ]) {
    await fails(`${line} -n ${namespace}`, words);
  }
  expect(await cluster.client.find(Namespaces, namespace)).toBeUndefined();
});

test('each step runs alone and again, and names the one that it needs', async ({ cluster }) => {
  const namespace = cluster.newName();
  const install = `install stepwise -n ${namespace} --mode own`;
  await fails(`${install} --step operator-group`, 'run the step "namespace" first');
  await succeeds(`${install} --step namespace`);
  await fails(`${install} --step subscription`, 'run the step "operator-group" first');
  await fails(`${install} --step approval`, 'run the step "subscription" first');
  for (const step of ['namespace', 'operator-group', 'operator-group', 'subscription', 'subscription'])
    await succeeds(`${install} --step ${step}`);
  await fails(`${install} --step upgrades`, 'the step "approval" does that');
  await fails(`${install} --step readiness --timeout 1`, 'Timed out');
  for (const step of ['approval', 'approval', 'upgrades', 'readiness'])
    await succeeds(`${install} --step ${step}`);
  await succeeds(install);
  expect(await cluster.list(Subscriptions, namespace)).toMatchObject([
    { spec: { installPlanApproval: 'Automatic' } },
  ]);
  expect(await cluster.list(OperatorGroups, namespace)).toHaveLength(1);
});

test('a shared CRD is not downgraded, deleted, or stripped of what another install watches', async ({
  cluster,
}) => {
  const [newer, older] = [cluster.newName(), cluster.newName()];
  await succeeds(`install shared -n ${newer} --mode own`);
  await cluster.instance('shared', newer, { spec: { bucket: 'nightly' } });
  await fails(
    `install shared -n ${older} --mode own --version 1.0.0`,
    `would lose data: ${newer}/production`,
  );
  for (const kind of [Subscriptions, InstallPlans, OperatorGroups])
    expect(await cluster.list(kind, older)).toEqual([]);

  await succeeds(`install shared -n ${older} --mode own`);
  await cluster.instance('shared', older);
  await fails(
    `uninstall shared -n ${older} --delete-crds --confirm shared`,
    `is also used by ${newer}/shared.v1.1.0`,
  );
  await succeeds(`uninstall shared -n ${older} --delete-instances`);
  expect(await cluster.client.list({ kind: instanceKind('shared') })).toMatchObject([
    { metadata: { namespace: newer }, spec: { bucket: 'nightly' } },
  ]);
  await fails(`uninstall shared -n ${newer} --delete-crds`, 'needs "shared" typed');
  const { child, ended } = spawnHub(argsOf(`uninstall shared -n ${newer} --delete-crds --yes`));
  child.stdin.end('shared\n');
  expect(await ended).toMatchObject({ code: 0 });
  expect(await cluster.client.find(Crds, 'shareds.shared.example.com')).toBeUndefined();
});

test('a reinstall does not stand in for the approval of a Manual install', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.subscribe(namespace, 'unsigned', { installPlanApproval: 'Manual' });
  await expect
    .poll(async () => (await cluster.list(Subscriptions, namespace))[0].status?.currentCSV)
    .toBeTruthy();
  await fails(`reinstall unsigned -n ${namespace}`, '--accept unapproved');
});

test('an older version with Automatic approval is not left waiting behind the gate', async ({ cluster }) => {
  const namespace = cluster.newName();
  await succeeds(`install eager -n ${namespace} --mode own --version 1.0.0 --approval automatic`);
  expect(await cluster.list(Csvs, namespace)).toMatchObject([
    { metadata: { name: 'eager.v1.1.0' }, status: { phase: 'Succeeded' } },
  ]);
});

test('instances are deleted while the operator still runs', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install keeper -n ${namespace}`);
  const instance = await cluster.instance('keeper', namespace, {
    metadata: { finalizers: ['example.com/cleanup'] },
  });
  const { printed, ended } = spawnHub(argsOf(`uninstall keeper -n ${namespace} --delete-instances --yes`));
  await printed(/which waits for example.com\/cleanup/);
  await cluster.expectSucceeded(namespace, 'keeper.v1.0.0');
  await cluster.client.patch(instanceKind('keeper'), instance, { metadata: { finalizers: null } });
  expect(await ended).toMatchObject({ code: 0 });
  expect(await cluster.list(Csvs, namespace)).toEqual([]);
  expect(await cluster.client.find(Crds, 'keepers.keeper.example.com')).toBeDefined();
});

test('what a CSV owns outlives a reinstall, and stops an uninstall', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install owner -n ${namespace}`);
  const ownedBy = (owner) => ({ metadata: { ownerReferences: [ownerReferenceTo(owner)] } });
  const instance = await cluster.instance(
    'owner',
    namespace,
    ownedBy((await cluster.list(Csvs, namespace))[0]),
  );
  await cluster.create(Claims, namespace, 'data', { ...ownedBy(instance), ...CLAIM });
  await succeeds(`reinstall owner -n ${namespace}`);
  expect((await cluster.list(instanceKind('owner'), namespace))[0].metadata).toMatchObject({
    uid: instance.metadata.uid,
    ownerReferences: [{ uid: (await cluster.list(Csvs, namespace))[0].metadata.uid }],
  });
  await fails(`uninstall owner -n ${namespace}`, 'Owner production and PersistentVolumeClaim data');
  const labels = { 'olm.owner': 'owner.v1.0.0', 'olm.owner.namespace': namespace };
  const role = await cluster.create(ClusterRoles, undefined, namespace, { metadata: { labels } });
  const owned = await cluster.create(Namespaces, undefined, cluster.newName(), ownedBy(role));
  await fails(`uninstall owner -n ${namespace}`, `Namespace ${owned.metadata.name}`);
  await cluster.expectSucceeded(namespace, 'owner.v1.0.0');
  await succeeds(`uninstall owner -n ${namespace} --accept owned-data`);
});

test('deleting instances stops where a namespace that they own would go, with all that is in it', async ({
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install landlord -n ${namespace}`);
  const instance = await cluster.create(
    { ...instanceKind('landlord'), namespaced: false },
    undefined,
    namespace,
  );
  const owned = cluster.newName();
  await cluster.create(Namespaces, undefined, owned, {
    metadata: { ownerReferences: [ownerReferenceTo(instance)] },
  });
  await cluster.create(Claims, owned, 'data', CLAIM);
  const line = `uninstall landlord -n ${namespace} --delete-instances`;
  await fails(line, `Namespace ${owned} and PersistentVolumeClaim data`);
  expect((await cluster.client.find(Namespaces, owned)).status.phase).toBe('Active');
  expect(await succeeds(`${line} --accept owned-data`)).toContain(`PersistentVolumeClaim ${owned}/data`);
});

test('deleting a CSV stops where its conversion webhook serves an instance', async ({ cluster }) => {
  const namespace = cluster.newName();
  await succeeds(`install converter -n ${namespace}`);
  const instance = await cluster.instance('converter', namespace);
  await fails(`uninstall converter -n ${namespace}`, 'Stop [conversion-webhook]');
  await cluster.client.delete(instanceKind('converter'), instance);
  await succeeds(`uninstall converter -n ${namespace}`);
});

test("a neighbour's held upgrade is neither carried along nor released unasked", async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install holder -n ${namespace} --approval manual`);
  await succeeds(`install held -n ${namespace} --version 1.0.0 --approval automatic`);
  await expect
    .poll(async () => (await cluster.client.find(Subscriptions, 'held', namespace)).status.currentCSV)
    .toBe('held.v1.1.0');
  await fails(`uninstall holder -n ${namespace}`, 'holds back held.v1.1.0');
  await fails(`install beech -n ${namespace}`, 'Stop [neighbour-change]');
  await cluster.expectSucceeded(namespace, 'held.v1.0.0', 'holder.v1.1.0');
  expect(await succeeds(`approve held -n ${namespace}`)).toContain('replaces held.v1.0.0');
  await cluster.expectSucceeded(namespace, 'held.v1.1.0', 'holder.v1.1.0');
});

test('a reinstall that is killed at each step in turn ends with nothing forgotten', async ({ cluster }) => {
  test.slow();
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install killed -n ${namespace} --approval manual`);
  const config = { env: [{ name: 'PASSWORD', value: 'hunter2' }] };
  const at = (name) => ({ metadata: { namespace, name } });
  const old = await cluster.client.patch(Subscriptions, at('killed'), {
    metadata: { labels: { team: 'a' }, annotations: { 'olm.generated-by': 'x' } },
    spec: { config },
  });
  await cluster.client.patch(ServiceAccounts, at('killed-operator'), {
    imagePullSecrets: [{ name: 'mirror' }],
  });
  const instance = await cluster.instance('killed', namespace);

  await fails(`reinstall killed -n ${namespace} --step old-subscription`, 'run the step "intent" first');
  const steps = [
    'settings',
    'old-subscription',
    'old-csv',
    'plans',
    'subscription',
    'approval',
    'edits',
    'upgrades',
    'readiness',
  ];
  for (const index of steps.keys()) {
    const { printed, stop } = spawnHub(
      argsOf(`reinstall killed -n ${namespace} --yes --accept may-be-running`),
    );
    // The last kill may have come a step late.
    await printed(new RegExp(`^\\[(${steps.slice(index).join('|')})\\]`, 'm'));
    await stop('SIGKILL');
    expect(JSON.stringify(await cluster.list(ConfigMaps, namespace))).not.toContain('hunter2');
  }
  await succeeds(`reinstall killed -n ${namespace} --accept may-be-running`);

  const [subscription] = await cluster.list(Subscriptions, namespace);
  expect(subscription).toMatchObject({
    metadata: { labels: { team: 'a' } },
    spec: { config, channel: 'stable', installPlanApproval: 'Manual' },
  });
  expect(subscription.metadata.uid).not.toBe(old.metadata.uid);
  expect(subscription.metadata.annotations ?? {}).toEqual({});
  expect((await cluster.client.find(ServiceAccounts, 'killed-operator', namespace)).imagePullSecrets).toEqual(
    [{ name: 'mirror' }],
  );
  expect(await cluster.list(instanceKind('killed'), namespace)).toMatchObject([
    { metadata: { uid: instance.metadata.uid } },
  ]);
  expect(await cluster.list(InstallPlans, namespace)).toHaveLength(1);
  for (const kind of [ConfigMaps, Secrets])
    expect(await cluster.client.find(kind, intentName('killed'), namespace)).toBeUndefined();

  await cluster.client.patch(Subscriptions, at('killed'), { spec: { channel: 'gone' } });
  await fails(`reinstall killed -n ${namespace}`, 'no longer serves killed.v1.0.0');
});

test('a Subscription that OLM gave the status of its predecessor still gets a plan', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  const spec = { installPlanApproval: 'Manual', startingCSV: HELD_CSV };
  const subscription = await cluster.subscribe(namespace, 'heir', spec);
  await cluster.client.patch(Subscriptions, subscription, {
    metadata: { annotations: { [GATE]: 'Automatic' } },
  });
  await expect(async () => {
    const live = await cluster.client.find(Subscriptions, 'heir', namespace);
    const inherited = {
      currentCSV: 'heir.v1.0.0',
      installedCSV: 'heir.v1.0.0',
      state: 'UpgradePending',
      installPlanRef: { name: 'install-gone' },
    };
    await cluster.client.replace(
      Subscriptions,
      { ...live, status: { ...inherited, lastUpdated: live.metadata.creationTimestamp } },
      'status',
    );
  }).toPass();
  await succeeds(`install heir -n ${namespace}`);
  await cluster.expectSucceeded(namespace, 'heir.v1.0.0');
});

test('an export has no trace of the gate, and installs the operator when applied', async ({
  cluster,
}, testInfo) => {
  const namespace = cluster.newName();
  const objects = (yaml) => parseAllDocuments(yaml).map((document) => document.toJS());
  const planned = await cli(`install exported -n ${namespace} --mode own --export`);
  expect(planned.stdout).not.toMatch(/operator-hub|Manual/);
  for (const object of objects(planned.stdout)) {
    await cluster.client.create(
      [Namespaces, OperatorGroups, Subscriptions].find(({ kind }) => kind === object.kind),
      object,
    );
  }
  await cluster.expectSucceeded(namespace, 'exported.v1.0.0');

  const folder = testInfo.outputPath('kustomize');
  expect(
    await runHub([...argsOf(`export exported -n ${namespace} --kustomize`).toSpliced(5, 0, folder)]),
  ).toMatchObject({ code: 0 });
  const read = (file) => parse(readFileSync(join(folder, file), 'utf8'));
  const installed = read('kustomization.yaml').resources.map(read);
  expect(installed).toMatchObject(objects(planned.stdout));
  expect(JSON.stringify(installed)).not.toMatch(/uid|status|resourceVersion|operators.coreos.com\/exported/);
});
