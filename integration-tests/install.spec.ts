import { parseAllDocuments } from 'yaml';
import { ConfigMaps, Crds, Deployments } from '../src/kube/kinds.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import {
  expect,
  fillInstallForm,
  installButton,
  namespaceField,
  packagePath,
  rows,
  status,
  test,
} from './support/test.ts';

const MODES = [
  ['everywhere', 'All namespaces', 0, () => ['']],
  ['own', 'Own namespace', 0, (namespace) => [namespace]],
  ['single', 'Single namespace', 1, (_namespace, watched) => watched],
  ['multi', 'Multiple namespaces', 2, (_namespace, watched) => watched.toSorted()],
];

for (const [name, mode, watchedCount, targetsOf] of MODES) {
  test(`installs in the mode ${mode}`, async ({ page, cluster }) => {
    const namespace = cluster.newName();
    const watched = [await cluster.namespace(), cluster.newName()].slice(0, watchedCount);
    await fillInstallForm(page, name, { mode, namespace, watched });
    await installButton(page).click();
    await expect(status(page)).toHaveText('Ready');
    for (const [stage, text] of [
      ['InstallPlan', 'All steps are done'],
      ['ClusterServiceVersion', `${name}.v1.0.0`],
      ['CRDs and APIs', 'Established, and serves v1. Versions: v1 (stored)'],
      ['Deployments and pods', 'Running and ready'],
    ]) {
      await expect(page.getByRole('region', { name: stage })).toContainText(text);
    }

    const targets = targetsOf(namespace, watched);
    expect(
      (await cluster.list(OperatorGroups, namespace)).map((group) => group.status.namespaces.sort()),
    ).toEqual([targets]);
    expect(await cluster.list(Subscriptions, namespace)).toMatchObject([
      { spec: { name, channel: 'stable', installPlanApproval: 'Automatic' } },
    ]);
    const [csv] = await cluster.list(Csvs, namespace);
    expect([csv.status.phase, csv.metadata.annotations['olm.targetNamespaces'].split(',').sort()]).toEqual([
      'Succeeded',
      targets,
    ]);

    const copyIn = mode === 'All namespaces' ? 'default' : watched[0];
    if (copyIn) await expect.poll(() => cluster.client.find(Csvs, csv.metadata.name, copyIn)).toBeDefined();
    await page.goto(`/installed?q=${name}`);
    await expect(rows(page)).toHaveText([new RegExp(`${namespace}.*Ready`)]);
  });
}

test('writes what its YAML shows, and reuses the group for the next operator', async ({ page, cluster }) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'first', { mode: 'Own namespace', namespace });
  await page.getByRole('button', { name: 'Show YAML' }).click();
  const shown = parseAllDocuments(await page.locator('pre').innerText()).map((document) => document.toJS());
  expect(shown.map(({ kind }) => kind)).toEqual(['Namespace', 'ConfigMap', 'OperatorGroup', 'Subscription']);
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
  expect([
    ...(await cluster.list(OperatorGroups, namespace)),
    ...(await cluster.list(Subscriptions, namespace)),
  ]).toMatchObject([shown[2], { spec: { ...shown[3].spec, installPlanApproval: 'Automatic' } }]);
  expect(await cluster.client.find(ConfigMaps, shown[1].metadata.name, namespace)).toBeUndefined();

  await page.goto(`${packagePath('second')}/install`);
  await namespaceField(page).fill(namespace.slice(0, -1));
  await page.getByRole('option', { name: namespace }).click();
  await expect(page.getByRole('radio', { name: 'Own namespace' })).toBeChecked();
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
  expect(await cluster.list(OperatorGroups, namespace)).toHaveLength(1);
});

test('two admins installing into one new namespace end with one group', async ({
  page,
  context,
  cluster,
}) => {
  const namespace = cluster.newName();
  const other = await context.newPage();
  await fillInstallForm(page, 'racer', { mode: 'Own namespace', namespace });
  await fillInstallForm(other, 'runner', { mode: 'Own namespace', namespace });
  await Promise.all([page, other].map((tab) => expect(installButton(tab)).toBeEnabled()));
  await Promise.all([page, other].map((tab) => installButton(tab).click()));
  await cluster.expectSucceeded(namespace, 'racer.v1.0.0', 'runner.v1.0.0');
  expect(await cluster.list(OperatorGroups, namespace)).toHaveLength(1);
});

test('offers only the modes that the bundle supports, and preselects its namespace', async ({ page }) => {
  await page.goto(`${packagePath('homebody')}/install`);
  await expect(page.getByRole('radio', { name: 'Own namespace' })).toBeChecked();
  await expect(page.getByRole('radio', { name: 'All namespaces' })).toBeDisabled();
  await expect(page.getByText('homebody.v1.0.0 does not support AllNamespaces.')).toBeVisible();
  await expect(namespaceField(page)).toHaveValue('homebody-system');
});

test('Manual approval installs nothing until the plan, with its dependency, is approved', async ({
  page,
  cluster,
}) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'manual', { mode: 'Own namespace', namespace });
  await page.getByRole('radio', { name: 'Manual' }).check();
  await installButton(page).click();
  await expect(page.getByText('needed.v1.0.0 (a dependency)')).toBeVisible();
  await expect(
    page.getByRole('row', { name: /CustomResourceDefinition manuals.manual.example.com/ }),
  ).toBeVisible();
  expect(await cluster.list(InstallPlans, namespace)).toMatchObject([{ spec: { approved: false } }]);
  expect(await cluster.list(Csvs, namespace)).toEqual([]);
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(status(page)).toHaveText('Ready');
  await cluster.expectSucceeded(namespace, 'manual.v1.0.0', 'needed.v1.0.0');
  expect((await cluster.list(Subscriptions, namespace)).map(({ spec }) => spec.installPlanApproval)).toEqual([
    'Manual',
    'Manual',
  ]);
});

test('an older version defaults to Manual, and upgrades when approved', async ({ page, cluster }) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'older', { mode: 'Own namespace', namespace });
  await page.getByLabel('Version', { exact: true }).selectOption('1.0.0');
  await expect(page.getByRole('radio', { name: 'Manual' })).toBeChecked();
  await installButton(page).click();
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(
    page.getByRole('status').filter({ hasText: 'The upgrade to older.v1.1.0 waits' }),
  ).toBeVisible();
  await cluster.expectSucceeded(namespace, 'older.v1.0.0');
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(page.getByText('Version 1.1.0 is running.')).toBeVisible();
  await cluster.expectSucceeded(namespace, 'older.v1.1.0');
});

test('an operator stops being Ready when its pods or its CRD go', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'fragile');
  await page.goto(`/installed?q=${namespace}`);
  await expect(rows(page)).toHaveText([/Ready/]);
  const scale = (replicas) =>
    cluster.client.patch(
      Deployments,
      { metadata: { namespace, name: 'fragile-operator' } },
      { spec: { replicas } },
    );
  await scale(0);
  await expect(rows(page)).toHaveText([/scaled to zero/]);
  await scale(1);
  await expect(rows(page)).toHaveText([/Ready/]);
  await cluster.client.delete(Crds, { metadata: { name: 'fragiles.fragile.example.com' } });
  await expect(rows(page)).toHaveText([/Failed.*fragiles.fragile.example.com/]);
});

test('installs by keyboard alone', async ({ page, cluster }) => {
  const tabTo = async (target) => {
    await expect(target).toBeEnabled();
    for (
      let presses = 0;
      presses < 40 && !(await target.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      await page.keyboard.press('Tab');
    }
    await expect(target).toBeFocused();
  };
  const namespace = cluster.newName();
  await page.goto('/catalog');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('typed');
  for (const link of [
    page.locator(`a[href="${packagePath('typed')}"]`),
    page.getByRole('link', { name: 'Install', exact: true }),
  ]) {
    await tabTo(link);
    await page.keyboard.press('Enter');
  }
  await tabTo(page.getByRole('radio', { name: 'All namespaces' }));
  await page.keyboard.press('ArrowDown');
  await tabTo(namespaceField(page));
  await page.keyboard.type(namespace);
  await tabTo(installButton(page));
  await page.keyboard.press('Enter');
  await cluster.expectSucceeded(namespace, 'typed.v1.0.0');
});
