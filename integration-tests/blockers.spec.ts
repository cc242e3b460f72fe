import { CatalogSources, OperatorGroups } from '../src/olm/kinds.ts';
import { CATALOG, CATALOG_NAMESPACE } from './support/cluster.ts';
import { expect, fillInstallForm, installButton, namespaceField, status, test } from './support/test.ts';

/** The form says why, and Enter in it writes nothing. */
async function expectBlocked(page, reason) {
  const writes = [];
  page.on(
    'request',
    (request) =>
      request.method() !== 'GET' && !request.url().includes('accessreviews') && writes.push(request.url()),
  );
  await expect(page.getByRole('alert')).toContainText(reason);
  await expect(installButton(page)).toBeDisabled();
  await page.getByRole('radio', { name: 'Automatic' }).press('Enter');
  expect(writes).toEqual([]);
}

const mode = 'Own namespace';

test('already installed', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'twice');
  await fillInstallForm(page, 'twice', { mode, namespace });
  await expectBlocked(page, `twice is already installed in ${namespace}`);
  await page.getByRole('link', { name: 'View it' }).click();
  await expect(status(page)).toHaveText('Ready');
});

test('a group of the wrong mode, until it is changed', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup({});
  await fillInstallForm(page, 'acorn', { mode, namespace });
  await expectBlocked(
    page,
    `OperatorGroup existing makes every operator in ${namespace} watch all namespaces`,
  );
  await cluster.client.patch(
    OperatorGroups,
    { metadata: { namespace, name: 'existing' } },
    { spec: { targetNamespaces: [namespace] } },
  );
  await expect(installButton(page)).toBeEnabled();
});

test('two groups', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.create(OperatorGroups, namespace, 'second', { spec: { targetNamespaces: [namespace] } });
  await fillInstallForm(page, 'acorn', { mode, namespace });
  await expectBlocked(page, 'has OperatorGroups existing and second');
});

test('an API that another operator provides there', async ({ page, cluster }) => {
  const taken = await cluster.namespaceWithGroup();
  await cluster.install(taken, 'rivalled');
  for (const where of [
    { mode, namespace: taken },
    { mode: 'All namespaces', namespace: cluster.newName() },
  ]) {
    await fillInstallForm(page, 'rival', where);
    await expectBlocked(page, `Rivalled in ${taken} already provides Rivalled.v1.rivalled.example.com`);
  }
  await fillInstallForm(page, 'rival', { mode, namespace: cluster.newName() });
  await expect(installButton(page)).toBeEnabled();
});

test('a catalog that is not visible from there', async ({ page, cluster }) => {
  const home = await cluster.namespaceWithGroup();
  const { spec } = await cluster.client.find(CatalogSources, CATALOG, CATALOG_NAMESPACE);
  await cluster.create(CatalogSources, home, 'private', { spec });
  await expect(async () => {
    await page.goto(`/catalog/${home}/private/local/install`);
    await expect(namespaceField(page)).toBeVisible({ timeout: 2000 });
  }).toPass();
  await namespaceField(page).fill(cluster.newName());
  await expectBlocked(page, `Catalog ${home}/private is not visible from`);
  await namespaceField(page).fill(home);
  await namespaceField(page).press('Enter');
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
});

test('a permission that the user lacks', async ({ page, cluster, serveAs }) => {
  const namespace = await cluster.namespace();
  const { origin } = await serveAs(await cluster.userToken('view', namespace), namespace);
  await fillInstallForm(page, 'acorn', { mode, namespace, origin });
  await expectBlocked(
    page,
    `You lack these permissions in ${namespace}: create operatorgroups, create subscriptions.`,
  );
});

test('a name that is no namespace name', async ({ page }) => {
  await fillInstallForm(page, 'acorn', { mode, namespace: '../Team' });
  await expectBlocked(page, '"../Team" is not a namespace name');
});
