import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { ClusterRoleBindings, Crds, ServiceAccounts } from '../src/kube/kinds.ts';
import { schemaOf } from '../src/kube/objects.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { ClusterCatalogs, ClusterExtensions } from '../src/olm/v1/types.ts';
import { runHub, startHub } from '../tests/support/hub.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { CATALOG_FOLDER } from './support/catalog.ts';
import { Cluster, instanceKind } from './support/cluster.ts';
import {
  test as base,
  button,
  dialog,
  installButton,
  namespaceField,
  rows,
  status,
  tiles,
} from './support/test.ts';

// A cluster with only OLM v1: a sandbox, unless this names one whose ClusterCatalog "demo" holds the test catalog.
const named = process.env.OPERATOR_HUB_TEST_V1_KUBECONFIG;

const test = base.extend({
  v1: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
    async ({}, use) => {
      const started = await startHub(
        named ? ['--kubeconfig', named] : ['sandbox', '--no-olm', '--v1', '--catalog', CATALOG_FOLDER],
      );
      await use({ ...started, kubeconfig: named ?? started.kubeconfig });
      await started.stop();
    },
    { scope: 'worker' },
  ],
  baseURL: ({ v1 }, use) => use(v1.origin),
  cli: ({ v1 }, use) => use((line) => runHub([...line.split(' '), '--kubeconfig', v1.kubeconfig])),
  async cluster({ page, v1 }, use) {
    const cluster = new Cluster((await connect(v1)).client);
    await page.request.get(v1.url);
    await use(cluster);
    for (const extension of await cluster.client.list({ kind: ClusterExtensions }))
      await cluster.client.delete(ClusterExtensions, extension);
    await cluster.cleanUp();
  },
});

/** Releases up to 1.10 install as a ServiceAccount. */
async function installerIn(cluster, namespace) {
  const crd = await cluster.client.find(Crds, 'clusterextensions.olm.operatorframework.io');
  if (!schemaOf(crd, 'v1').properties.spec.required.includes('serviceAccount')) return undefined;
  await cluster.create(ServiceAccounts, namespace, 'installer');
  await cluster.create(ClusterRoleBindings, undefined, namespace, {
    roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
    subjects: [{ kind: 'ServiceAccount', name: 'installer', namespace }],
  });
  return 'installer';
}

const accountFlag = (installer) => (installer ? ` --service-account ${installer}` : '');

test('an extension is installed in a range, upgraded, and uninstalled only after its data is shown', async ({
  page,
  cluster,
  cli,
}) => {
  const namespace = await cluster.namespace();
  const installer = await installerIn(cluster, namespace);
  await page.goto('/catalog?q=acorn');
  await expect(tiles(page).first().locator('img')).toBeVisible();
  await tiles(page).first().click();
  await page.getByRole('link', { name: 'Install', exact: true }).click();
  await namespaceField(page).fill(namespace);
  if (installer) await page.getByLabel('ServiceAccount').fill(installer);
  await page.getByLabel('Version or range').fill('3.x');
  await expect(page.getByRole('alert')).toContainText('No version fits 3.x in stable');
  await page.getByLabel('Version or range').fill('>=1.0, <1.1');
  await expect(page.getByRole('list', { name: 'Steps' })).toContainText('which installs acorn.v1.0.0');
  await expectAccessibleEverywhere(page);
  await installButton(page).click();
  await expect(page.getByRole('status')).toContainText('Version 1.0.0 is running');
  await expectAccessibleEverywhere(page);

  await page.getByRole('tab', { name: 'Instances' }).click();
  await page.getByRole('link', { name: 'Create Acorn' }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('first');
  await button(page, 'Create').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('first');

  await page.goto('/installed');
  await expect(rows(page)).toHaveText([/acorn \(OLM v1\).*1\.0\.0.*Ready/]);
  await page.goto('/extensions/acorn?tab=settings');
  await page.getByLabel('Version or range').fill('1.x');
  await button(page, 'Save').click();
  await expect(dialog(page)).toContainText('It goes to 1.1.0 at once');
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toBeHidden();
  await expect(page.getByRole('status')).toContainText('Version 1.1.0 is running');

  await button(page, 'Uninstall').click();
  await expect(page.getByRole('region', { name: 'Goes' })).toContainText(`Acorn ${namespace}/first`);
  const [backup] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download a backup').click(),
  ]);
  expect(readFileSync(await backup.path(), 'utf8')).toMatch(
    /kind: ClusterExtension[^]*kind: Acorn[^]*name: first/,
  );
  await expect(button(dialog(page), 'Uninstall')).toBeDisabled();
  await page.getByLabel('Type acorn to confirm').fill('acorn');
  await expect(button(dialog(page), 'Uninstall')).toBeEnabled();
  await cluster.instance('acorn', namespace);
  await button(dialog(page), 'Uninstall').click();
  await expect(dialog(page)).toContainText('are newer than your backup: Acorn production');
  await expect(button(dialog(page), 'Uninstall')).toBeDisabled();
  expect(await cluster.list(instanceKind('acorn'), namespace)).toHaveLength(2);
  await button(dialog(page), 'Cancel').click();

  expect(await cli(`uninstall acorn -n ${namespace} --yes`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('pass --delete-crds'),
  });
  const { code, stderr } = await cli(`uninstall acorn -n ${namespace} --yes --delete-crds --confirm acorn`);
  expect(code, stderr).toBe(0);
  expect(await cluster.client.find(Crds, 'acorns.acorn.example.com')).toBeUndefined();
  await expect(page.getByText('This operator is not installed here')).toBeVisible();
});

test("an extension gets its bundle's descriptors and example, and its support phase, from the catalog", async ({
  page,
  cluster,
  cli,
}) => {
  const namespace = await cluster.namespace();
  const installer = await installerIn(cluster, namespace);
  const line = `install formful -n ${namespace} --yes${accountFlag(installer)}`;
  expect(await cli(`${line} --mode own`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('watches all namespaces'),
  });
  const { code, stderr } = await cli(line);
  expect(code, stderr).toBe(0);
  await page.goto('/installed');
  await expect(rows(page)).toHaveText([/Support ended on 2020-12-31/]);
  await expectAccessibleEverywhere(page);

  await page.goto('/extensions/formful?tab=instances');
  await expect(page.getByRole('link', { name: /^Create / })).toHaveText(['Create Formful']);
  await page.getByRole('link', { name: 'Review and create its Formful' }).click();
  await page.getByLabel('Tier').selectOption('large');
  await button(page, 'Create').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('example');
  expect(await cluster.list(instanceKind('formful'), namespace)).toMatchObject([
    { spec: { size: 1, tier: 'large' } },
  ]);
});

test('what v1 cannot install is said beforehand, and named by the doctor if it is tried all the same', async ({
  page,
  cluster,
  cli,
}) => {
  const namespace = await cluster.namespace();
  const installer = await installerIn(cluster, namespace);
  const CASES = { manual: 'depends on other operators', homebody: 'cannot watch all namespaces' };
  for (const [name, words] of Object.entries(CASES)) {
    await page.goto(`/catalog/olm.v1/demo/${name}`);
    await expect(page.getByRole('main')).toContainText(words);
    expect(await cli(`install ${name} -n ${namespace} --yes`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(words),
    });
  }
  expect(await cluster.client.list({ kind: ClusterExtensions })).toEqual([]);

  const extend = (packageName, more = {}) =>
    cluster.create(ClusterExtensions, undefined, packageName, {
      spec: {
        namespace,
        serviceAccount: installer && { name: installer },
        source: { sourceType: 'Catalog', catalog: { packageName, ...more } },
      },
    });
  await Promise.all([
    extend('manual'),
    extend('homebody'),
    extend('absent'),
    extend('beech', { version: '9.0.0' }),
  ]);
  const { code, stderr } = await cli(`install elm -n ${namespace} --yes${accountFlag(installer)}`);
  expect(code, stderr).toBe(0);
  const findings = async () =>
    JSON.parse((await cli('doctor --json')).stdout).findings.map(
      (found) => `${found.code} ${found.subject.name}`,
    );
  await expect
    .poll(findings)
    .toEqual([
      'package-not-found absent',
      'version-not-found beech',
      'bundle-unsupported homebody',
      'bundle-unsupported manual',
    ]);
  await page.goto('/doctor');
  await page.getByRole('link', { name: 'beech' }).click();
  await expect(status(page)).toHaveText('Failed');
});

test('a ClusterCatalog is listed and switched, and one that cannot be pulled is named', async ({
  page,
  cluster,
  cli,
}) => {
  await page.goto('/sources');
  const demo = page.getByRole('row', { name: /demo/ });
  await expect(demo).toContainText(/OLM v1Ready ?\d\d/);
  for (const [state, words] of [
    ['off', 'Switched off'],
    ['on', 'Ready'],
  ]) {
    await button(page, `Switch demo ${state}`).click();
    await button(dialog(page), 'Change').click();
    await expect(demo).toContainText(words);
  }
  const { spec } = await cluster.client.find(ClusterCatalogs, 'demo');
  await button(page, 'Add a source').click();
  await dialog(page).getByLabel('Name').fill('typo');
  await dialog(page).getByLabel('Image').fill(spec.source.image.ref.replace(/:\w+$/, ':lastest'));
  await button(dialog(page), 'Review').click();
  await button(dialog(page), 'Add').click();
  await expect(dialog(page)).toContainText('manifest unknown');
  expect(await cli('doctor')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('ERROR catalog-unreachable: ClusterCatalog typo'),
  });
  await button(dialog(page), 'Cancel').click();
  await expect.poll(() => cluster.client.find(ClusterCatalogs, 'typo')).toBeUndefined();
});
