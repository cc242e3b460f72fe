import { readFileSync } from 'node:fs';
import { ClusterRoleBindings, ClusterRoles, ConfigMaps, Crds, Deployments } from '../src/kube/kinds.ts';
import { intentName } from '../src/olm/intents.ts';
import { CatalogSources, Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import { CATALOG, CATALOG_NAMESPACE, instanceKind } from './support/cluster.ts';
import {
  button,
  dialog,
  expect,
  fillInstallForm,
  installButton,
  namespaceField,
  status,
  test,
} from './support/test.ts';

const uids = (objects) => objects.map(({ metadata }) => metadata.uid);

async function uninstall(page, namespace, name) {
  await page.goto(`/installed/${namespace}/${name}`);
  await button(page, 'Uninstall').click();
  await button(dialog(page), 'Uninstall').click();
  await expect(page).toHaveURL('/installed');
}

async function install(page, namespace, name) {
  await fillInstallForm(page, name, { mode: 'All namespaces', namespace });
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
}

test('of three operators two are removed, and one at once installed again', async ({ page, cluster }) => {
  const namespace = cluster.newName();
  for (const name of ['ash', 'elm', 'fir']) await install(page, namespace, name);
  const third = async () =>
    uids([
      await cluster.client.find(Subscriptions, 'fir', namespace),
      await cluster.client.find(Csvs, 'fir.v1.0.0', namespace),
    ]);
  const before = await third();
  for (const name of ['ash', 'elm']) await uninstall(page, namespace, name);
  await install(page, namespace, 'elm');

  await cluster.expectSucceeded(namespace, 'elm.v1.0.0', 'fir.v1.0.0');
  expect(await third()).toEqual(before);
  const elm = await cluster.client.find(Subscriptions, 'elm', namespace);
  const plans = await cluster.list(InstallPlans, namespace);
  expect(plans.flatMap(({ spec }) => spec.clusterServiceVersionNames).sort()).toEqual([
    'elm.v1.0.0',
    'fir.v1.0.0',
  ]);
  const own = plans.find(({ metadata }) => metadata.name === elm.status.installPlanRef.name);
  expect(own.metadata.ownerReferences.map(({ uid }) => uid)).toContain(elm.metadata.uid);
  await page.getByRole('link', { name: 'Ownership' }).click();
  await expect(page.getByRole('table', { name: 'Plans' }).locator('tbody tr')).toHaveText([
    /currentelm, firelmelm/,
    /Completefirfirfir/,
  ]);
});

test.describe('a bundle that ships a ClusterRole and binding that exist', () => {
  const name = 'hub-test-reader';
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }];
  test.beforeEach(async ({ cluster }) => {
    await cluster.create(ClusterRoles, undefined, name, { rules });
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name };
    await cluster.create(ClusterRoleBindings, undefined, name, {
      roleRef,
      subjects: [{ kind: 'Group', name: 'auditors' }],
    });
  });
  test.afterEach(({ cluster }) =>
    Promise.all(
      [ClusterRoles, ClusterRoleBindings].map((kind) => cluster.client.delete(kind, { metadata: { name } })),
    ),
  );

  test('stops the install, and cancelling leaves the cluster as it was', async ({ page, cluster }) => {
    const namespace = await cluster.namespace();
    await fillInstallForm(page, 'clobberer', { mode: 'Own namespace', namespace });
    await installButton(page).click();
    await expect(page.getByText('Group auditors could no longer list pods across the cluster')).toBeVisible();
    await expect(button(page, 'Approve')).toBeDisabled();
    await button(page, 'Cancel the install').click();
    await expect(page.getByText('Nothing was installed')).toBeVisible();
    for (const kind of [Subscriptions, InstallPlans, Csvs, OperatorGroups])
      expect(await cluster.list(kind, namespace)).toEqual([]);
    expect(await cluster.client.find(ConfigMaps, intentName('clobberer'), namespace)).toBeUndefined();
    expect(await cluster.client.find(ClusterRoles, name)).toMatchObject({ rules });
    await button(page, 'Back to the form').click();
    await expect(namespaceField(page)).toHaveValue(namespace);
  });

  test('is stopped too when subscribed by generateName from a custom catalog, until each risk is accepted', async ({
    page,
    cluster,
  }) => {
    const namespace = await cluster.namespaceWithGroup();
    await cluster.create(CatalogSources, namespace, 'custom', {
      spec: (await cluster.client.find(CatalogSources, CATALOG, CATALOG_NAMESPACE)).spec,
    });
    await cluster.create(Subscriptions, namespace, '', {
      metadata: { generateName: 'clobberer-' },
      spec: {
        name: 'clobberer',
        source: 'custom',
        sourceNamespace: namespace,
        channel: 'stable',
        startingCSV: 'clobberer.v1.0.0',
        installPlanApproval: 'Manual',
      },
    });
    await page.goto('/plans');
    await page
      .getByRole('table', { name: 'Waiting approvals' })
      .getByRole('row', { name: namespace })
      .getByRole('link')
      .click();
    await expect(page.getByRole('alert')).toHaveText([
      /ClusterRole hub-test-reader already exists/,
      /Group auditors would lose ClusterRole/,
    ]);
    await page.getByLabel('I understand').first().check();
    await expect(button(page, 'Approve')).toBeDisabled();
    expect(await cluster.client.find(ClusterRoles, name)).toMatchObject({ rules });
    await page.getByLabel('I understand').last().check();
    await button(page, 'Approve').click();
    await cluster.expectSucceeded(namespace, 'clobberer.v1.0.0');
  });
});

test('uninstall shows what goes, offers a backup, and deletes CRDs only with the name typed', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'doomed');
  await cluster.instance('doomed', namespace);
  await page.goto(`/installed/${namespace}/doomed`);
  await button(page, 'Uninstall').click();
  await expect(page.getByRole('region', { name: 'Goes' })).toContainText(
    `Deployment ${namespace}/doomed-operator`,
  );
  await expect(page.getByRole('region', { name: 'Stays' })).toContainText(`Doomed ${namespace}/production`);
  const [backup] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Download a backup').click(),
  ]);
  expect(readFileSync(await backup.path(), 'utf8')).toMatch(
    /kind: CustomResourceDefinition[^]*kind: Subscription[^]*kind: Doomed\n[^]*size: 1/,
  );
  await page.getByLabel('Delete its CRDs').check();
  await expect(page.getByRole('region', { name: 'Goes' })).toContainText(`Doomed ${namespace}/production`);
  await expect(button(dialog(page), 'Uninstall')).toBeDisabled();
  await page.getByLabel('Type doomed to confirm').fill('doomed');
  await button(dialog(page), 'Uninstall').click();
  await expect(page).toHaveURL('/installed');
  expect(await cluster.client.find(Crds, 'doomeds.doomed.example.com')).toBeUndefined();
});

test('reinstall keeps the settings, the instance and the edits', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'configured');
  const instance = await cluster.instance('configured', namespace);
  const tune = (level) =>
    cluster.client.patch(ConfigMaps, { metadata: { namespace, name: 'tuning' } }, { data: { level } });
  await page.goto(`/installed/${namespace}/configured?tab=settings`);
  await button(page, 'Add a variable').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('MODE');
  await page.getByRole('textbox', { name: 'Value' }).fill('careful');
  await button(page, 'Save').click();
  await button(dialog(page), 'Change').click();
  const env = async () =>
    (await cluster.client.find(Deployments, 'configured-operator', namespace))?.spec.template.spec
      .containers[0].env;
  await expect.poll(env).toContainEqual({ name: 'MODE', value: 'careful' });
  await expect(status(page)).toHaveText('Ready');

  const before = uids(await cluster.list(Csvs, namespace));
  await tune('high');
  await button(page, 'Reinstall').click();
  await button(dialog(page), 'Reinstall').click();
  await expect(dialog(page)).toContainText('leaves the edits in place');
  // As real OLM does when it runs the plan a second time.
  await tune('low');
  await expect(dialog(page)).toBeHidden();
  await expect(status(page)).toHaveText('Ready');
  expect(uids(await cluster.list(Csvs, namespace))).not.toEqual(before);
  expect(await env()).toContainEqual({ name: 'MODE', value: 'careful' });
  expect((await cluster.client.find(ConfigMaps, 'tuning', namespace)).data).toEqual({ level: 'high' });
  expect(uids(await cluster.list(instanceKind('configured'), namespace))).toEqual(uids([instance]));
});

test('a channel change draws its path, warns where there may be none, and upgrades through the gate', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'switcher');
  await page.goto(`/installed/${namespace}/switcher?tab=settings`);
  await page.getByLabel('Channel', { exact: true }).selectOption('next');
  await expect(page.getByText('does not list the installed version')).toBeVisible();
  await page.getByLabel('Channel', { exact: true }).selectOption('fast');
  await expect(page.getByRole('group', { name: 'Upgrade path' })).toHaveText('1.0.0 (installed) → 1.1.0');
  await button(page, 'Save').click();
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toBeHidden();
  await cluster.expectSucceeded(namespace, 'switcher.v1.1.0');
  expect(await cluster.list(Subscriptions, namespace)).toMatchObject([
    { spec: { channel: 'fast', installPlanApproval: 'Automatic' } },
  ]);
  expect(
    (await cluster.list(InstallPlans, namespace)).find(({ spec }) => spec.generation === 2).spec.approval,
  ).toBe('Manual');
});

test('switching to Automatic releases the plan that waits, and a change to what Git manages stops', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  const subscription = await cluster.subscribe(namespace, 'managed', { installPlanApproval: 'Manual' });
  await cluster.client.patch(Subscriptions, subscription, {
    metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': 'apps' } },
  });
  await page.goto(`/installed/${namespace}/managed?tab=settings`);
  await expect(status(page)).toHaveText('Needs approval');
  await page.getByRole('radio', { name: 'Automatic' }).check();
  await button(page, 'Save').click();
  await expect(dialog(page).getByRole('alert')).toContainText(
    /Flux manages Subscription managed[^]*installPlanApproval: Automatic/,
  );
  await expect(button(dialog(page), 'Change')).toBeDisabled();
  await page.getByLabel('I understand').check();
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toBeHidden();
  await cluster.expectSucceeded(namespace, 'managed.v1.0.0');
});

test('an install whose tab was closed at the gate is resumed from another', async ({ page, cluster }) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'resumed', { mode: 'Own namespace', namespace });
  await page.getByRole('radio', { name: 'Manual' }).check();
  await installButton(page).click();
  await expect(button(page, 'Approve')).toBeVisible();
  await page.goto('/installed');
  await expect(page.getByText(`Installing resumed in ${namespace} has not finished`)).toBeVisible();
  await button(page, 'Resume').click();
  await expect(dialog(page)).toContainText('is running it in a browser tab');
  await page.getByLabel('I understand').check();
  await button(dialog(page), 'Resume').click();
  await expect(dialog(page)).toBeHidden();
  await expect(page.getByText('has not finished')).toBeHidden();
  await cluster.expectSucceeded(namespace, 'resumed.v1.0.0');
});

test('a plan that outlived its operator is marked stale, cannot be approved, and is cleared', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'lingerer');
  const subscription = await cluster.subscribe(namespace, 'cleared', { installPlanApproval: 'Manual' });
  await expect
    .poll(async () => (await cluster.client.find(Subscriptions, 'cleared', namespace)).status?.installPlanRef)
    .toBeDefined();
  await cluster.client.delete(Subscriptions, subscription);
  await page.goto(`/ownership/${namespace}`);
  await page.getByRole('row', { name: 'stale' }).getByRole('link').click();
  await expect(page.getByText('This plan must not be approved')).toBeVisible();
  await page.goBack();
  await button(page, 'Clear stale plans').click();
  await button(dialog(page), 'Clear').click();
  await expect(dialog(page)).toBeHidden();
  expect(await cluster.list(InstallPlans, namespace)).toMatchObject([
    { spec: { clusterServiceVersionNames: ['lingerer.v1.0.0'] } },
  ]);
});
