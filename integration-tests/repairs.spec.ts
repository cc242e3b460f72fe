import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import {
  ApiServices,
  Crds,
  Deployments,
  Pods,
  Roles,
  Secrets,
  ServiceAccounts,
  WEBHOOK_KINDS,
} from '../src/kube/kinds.ts';
import { nameOf, ownerReferenceTo } from '../src/kube/objects.ts';
import { InstallPlans, Subscriptions } from '../src/olm/kinds.ts';
import { isWaiting } from '../src/olm/classic/plans.ts';
import { timestamp } from '../src/sandbox/kubelet/podStatus.ts';
import { cli, succeeds } from './support/cli.ts';
import { CATALOG, CATALOG_NAMESPACE, instanceKind } from './support/cluster.ts';
import { test } from './support/test.ts';

async function alarmsIn(namespace) {
  const { findings } = JSON.parse((await cli(`doctor -n ${namespace} --json`)).stdout);
  return findings.filter(({ severity }) => severity !== 'info').map(({ code }) => code);
}

/** With a `risk`, `--yes` alone must change nothing. */
async function expectRepaired(namespace, code, risk?) {
  await expect.poll(() => alarmsIn(namespace), { message: code }).toEqual([code]);
  if (risk) {
    const { stdout } = await cli(`doctor -n ${namespace} --fix --yes --json`);
    expect(JSON.parse(stdout)).toMatchObject({
      findings: expect.arrayContaining([expect.objectContaining({ code })]),
      repairs: [{ ok: false, error: expect.stringContaining(`--accept ${risk}`) }],
    });
  }
  const { stdout, stderr } = await cli(
    `doctor -n ${namespace} --fix --yes --json${risk ? ` --accept ${risk}` : ''}`,
  );
  expect(JSON.parse(stdout).repairs[0], stderr + stdout).toMatchObject({
    ok: true,
    finding: expect.stringContaining(code),
  });
  await expect.poll(() => alarmsIn(namespace), { message: code }).toEqual([]);
}

async function crash(cluster, namespace, message) {
  const [pod] = await cluster.list(Pods, namespace);
  const lastState = { terminated: { exitCode: 1, message, finishedAt: timestamp() } };
  const containerStatuses = [
    {
      ...pod.status.containerStatuses[0],
      ready: false,
      restartCount: 4,
      state: { waiting: { reason: 'CrashLoopBackOff' } },
      lastState,
    },
  ];
  await cluster.client.replace(Pods, { ...pod, status: { ...pod.status, containerStatuses } }, 'status');
}

// Each gets a namespace with a group, and the name of an operator that nobody else uses.
const OF_INSTALLED = {
  async nameless(cluster, namespace) {
    await cluster.remove(ServiceAccounts, namespace, 'nameless-operator');
    await expectRepaired(namespace, 'service-account-missing');
  },
  async doubled(cluster, namespace) {
    await cluster.create(Subscriptions, namespace, 'second', {
      spec: (await cluster.client.find(Subscriptions, 'doubled', namespace)).spec,
    });
    await expectRepaired(namespace, 'duplicate-subscription');
    expect((await cluster.list(Subscriptions, namespace)).map(nameOf)).toEqual(['doubled']);
  },
  async denied(cluster, namespace) {
    const user = `system:serviceaccount:${namespace}:denied-operator`;
    await crash(
      cluster,
      namespace,
      `failed to list *v1.Pod: pods is forbidden: User "${user}" cannot list resource "pods" in API group "" in the namespace "${namespace}"`,
    );
    await expectRepaired(namespace, 'rbac-forbidden', 'widens-permissions');
    const granted = (await cluster.list(Roles, namespace)).filter(({ metadata }) =>
      metadata.name.startsWith('operator-hub:'),
    );
    expect(granted.map(({ rules }) => rules)).toEqual([
      [{ apiGroups: [''], resources: ['pods'], verbs: ['list', 'watch'] }],
    ]);
  },
};

test('--fix repairs installed operators, and their instances stay as they were', async ({ cluster }) => {
  await Promise.all(
    Object.entries(OF_INSTALLED).map(async ([name, breakAndRepair]) => {
      const namespace = await cluster.namespaceWithGroup();
      await cluster.install(namespace, name);
      const instance = await cluster.instance(name, namespace);
      await breakAndRepair(cluster, namespace);
      await cluster.expectSucceeded(namespace, `${name}.v1.0.0`);
      expect(await cluster.list(instanceKind(name), namespace)).toEqual([instance]);
    }),
  );
});

const OF_INSTALLS = {
  async misplaced(cluster, namespace) {
    await cluster.subscribe(namespace, 'misplaced', { source: 'elsewhere' });
    await expectRepaired(namespace, 'catalog-missing', 'other-source');
  },
  async premature(cluster, namespace) {
    await cluster.subscribe(namespace, 'premature', { startingCSV: 'premature.v9.0.0' });
    await expectRepaired(namespace, 'version-not-found', 'other-version');
  },
  async global(cluster, namespace) {
    await cluster.subscribe(namespace, 'global');
    await expectRepaired(namespace, 'unsupported-install-mode', 'widens-permissions');
  },
  async schemaless(cluster, namespace) {
    await cluster.install(namespace, 'schemaless');
    await cluster.remove(Crds, undefined, 'schemalesss.schemaless.example.com');
    await expect.poll(() => cluster.client.find(Crds, 'schemalesss.schemaless.example.com')).toBeUndefined();
    await expectRepaired(namespace, 'crd-missing');
  },
};

test('--fix gets stuck installs going, and takes no risk that was not named', async ({ cluster }) => {
  await Promise.all(
    Object.entries(OF_INSTALLS).map(async ([name, breakAndRepair]) => {
      const namespace = await cluster.namespaceWithGroup();
      await breakAndRepair(cluster, namespace);
      await cluster.expectSucceeded(namespace, `${name}.v1.0.0`);
    }),
  );
});

test('a Deployment whose selector changed is deleted, unless it owns an instance', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await succeeds(`install reselected -n ${namespace} --version 1.0.0`);
  const owner = ownerReferenceTo(await cluster.client.find(Deployments, 'reselected-operator', namespace));
  const instance = await cluster.instance('reselected', namespace, {
    metadata: { ownerReferences: [owner] },
  });
  const waiting = async () => (await cluster.list(InstallPlans, namespace)).find(isWaiting);
  await expect.poll(waiting).toBeTruthy();
  await cluster.client.patch(InstallPlans, await waiting(), { spec: { approved: true } });
  await expect.poll(async () => (await cli(`doctor -n ${namespace}`)).code).toBe(1);

  expect(await cli(`doctor -n ${namespace} --fix --yes`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/owned-data.*Reselected production/),
  });
  const freed = await cluster.client.patch(instanceKind('reselected'), instance, {
    metadata: { ownerReferences: null },
  });
  await expectRepaired(namespace, 'immutable-field');
  await cluster.expectSucceeded(namespace, 'reselected.v1.1.0');
  expect(await cluster.list(instanceKind('reselected'), namespace)).toEqual([freed]);
});

test('leftovers are removed only by choice, and the CRD never', async ({ cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'unfinalized');
  const kind = instanceKind('unfinalized');
  const kept = await cluster.create(kind, namespace, 'kept');
  const stuck = await cluster.instance('unfinalized', namespace, {
    metadata: { finalizers: ['example.com/cleanup'] },
  });
  await succeeds(`uninstall unfinalized -n ${namespace}`);
  await cluster.client.delete(kind, stuck);
  await expectRepaired(namespace, 'finalizer-stuck', 'strips-finalizer');
  expect(await cluster.list(kind, namespace)).toEqual([kept]);

  const service = { namespace, name: 'gone' };
  const rules = [
    {
      apiGroups: ['unfinalized.example.com'],
      apiVersions: ['v1'],
      operations: ['CREATE'],
      resources: [kind.plural],
    },
  ];
  const webhook = {
    name: 'gone.example.com',
    clientConfig: { service },
    rules,
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
  };
  await cluster.create(WEBHOOK_KINDS[0], undefined, namespace, { webhooks: [webhook] });
  await expectRepaired(namespace, 'dead-webhook', 'gone-for-good');

  const spec = {
    group: 'gone.example.com',
    version: 'v1',
    service,
    insecureSkipTLSVerify: true,
    groupPriorityMinimum: 1,
    versionPriority: 1,
  };
  await cluster.create(ApiServices, undefined, 'v1.gone.example.com', { spec });
  await expectRepaired(namespace, 'dead-api-service', 'gone-for-good');
});

test('a snapshot gives the findings of the cluster, and holds no secret unless asked to', async ({
  cluster,
}, testInfo) => {
  const namespace = await cluster.namespaceWithGroup();
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': 'SECRET-copy' };
  const spec = {
    name: 'confiding',
    source: CATALOG,
    sourceNamespace: CATALOG_NAMESPACE,
    config: { env: [{ name: 'TOKEN', value: 'SECRET-env' }] },
  };
  await cluster.create(Subscriptions, namespace, 'confiding', { metadata: { annotations }, spec });
  await cluster.expectSucceeded(namespace, 'confiding.v1.0.0');
  await cluster.create(Secrets, namespace, 'login', { stringData: { password: 'SECRET-secret' } });
  await cluster.instance('confiding', namespace, { metadata: { annotations }, spec: { size: 424242 } });
  await crash(
    cluster,
    namespace,
    'token=SECRET-log\nerror with SECRET-line: no matches for kind "Route" in version "route.openshift.io/v1"',
  );

  const file = testInfo.outputPath('snapshot.yaml');
  const codes = async (line) =>
    JSON.parse((await cli(`${line} --json`)).stdout).findings.map(({ code, subject }) => [code, subject]);
  expect((await cli(`snapshot -n ${namespace} -o ${file}`)).code).toBe(0);
  expect(readFileSync(file, 'utf8')).not.toMatch(/SECRET|424242|kind: Secret/);
  expect(await codes(`doctor --from ${file}`)).toEqual(await codes(`doctor -n ${namespace}`));
  expect(await codes(`doctor --from ${file}`)).toEqual([['kind-missing', expect.anything()]]);

  const { stdout } = await cli(`snapshot -n ${namespace} --include env,instances,logs`);
  for (const asked of ['SECRET-env', 'SECRET-log', '424242']) expect(stdout).toContain(asked);
  expect(stdout).not.toMatch(/"kind": "Secret"|SECRET-secret/);
});
