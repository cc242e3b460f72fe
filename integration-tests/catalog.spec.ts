import { CatalogSources, Subscriptions } from '../src/olm/kinds.ts';
import { CATALOG, CATALOG_NAMESPACE } from './support/cluster.ts';
import { expect, hub, packagePath, test, tiles } from './support/test.ts';

const ours = `/catalog?source=${CATALOG_NAMESPACE}/${CATALOG}`;

test('the printed URL lands on the catalog, with the secret gone from the address', async ({
  page,
  context,
}) => {
  await context.clearCookies();
  await page.goto(hub().url);
  await expect(tiles(page).first()).toBeVisible();
  await expect(page).toHaveURL('/catalog');
  await expect(page.getByText('OLM is a stand-in')).toHaveCount(
    process.env.OPERATOR_HUB_TEST_KUBECONFIG ? 0 : 1,
  );
});

test('search ranks a name above a mention, forgives a typo, and survives going back', async ({ page }) => {
  await page.goto(ours);
  await page.getByRole('searchbox').pressSequentially('psotgres');
  await expect(tiles(page)).toHaveText([/^Acorn Postgres/, /^Beech/]);
  await tiles(page).first().click();
  await expect(page).toHaveURL(packagePath('acorn'));
  await page.goBack();
  await expect(page.getByRole('searchbox')).toHaveValue('psotgres');
  await page.getByRole('searchbox').fill('qqqqzzzz');
  await expect(page.getByText('No operator matches')).toBeVisible();
});

test('facets count, narrow each other, and live in the URL', async ({ page }) => {
  await page.goto(ours);
  await page.getByRole('checkbox', { name: 'Database (2)' }).check();
  await expect(tiles(page)).toHaveCount(2);
  for (const name of ['Oak (1)', 'Auto Pilot (1)', 'All namespaces (2)'])
    await expect(page.getByRole('checkbox', { name })).toBeVisible();
  await page.getByRole('checkbox', { name: 'Disconnected (1)' }).check();
  await page.reload();
  await expect(tiles(page)).toHaveText([/^Acorn Postgres/]);
  await page.getByRole('button', { name: 'Clear all filters' }).click();
  await expect(page).toHaveURL('/catalog');
});

test('an install shows on its tile as it happens', async ({ page, cluster }) => {
  await page.goto(`${ours}&q=beech&installed=yes`);
  await expect(page.getByText('No operator matches')).toBeVisible();
  const namespace = await cluster.namespaceWithGroup();
  const subscription = await cluster.subscribe(namespace, 'beech', { channel: 'none' });
  await expect(tiles(page)).toHaveText([/^Beech.*Failed$/]);
  await cluster.client.patch(Subscriptions, subscription, { spec: { channel: 'stable' } });
  await expect(tiles(page)).toHaveText([/^Beech.*Installed$/]);
});

test('a new catalog shows without a reload', async ({ page, cluster }) => {
  await page.goto('/catalog?q=acorn');
  await expect(tiles(page).first()).toBeVisible();
  const namespace = await cluster.namespace();
  const { spec } = await cluster.client.find(CatalogSources, CATALOG, CATALOG_NAMESPACE);
  await cluster.create(CatalogSources, namespace, 'mirror', { spec: { ...spec, displayName: 'Mirror' } });
  await page.getByRole('checkbox', { name: /^Mirror/ }).check();
  await expect(page.locator(`a[href="/catalog/${namespace}/mirror/acorn"]`)).toContainText('2 sources');
});

test('details show the description, channels, APIs, images and links', async ({ page }) => {
  await page.goto(packagePath('acorn'));
  await expect(page.getByRole('heading', { name: 'Getting started' })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Documentation' })).toHaveAttribute(
    'href',
    'https://acorn.example.com/docs',
  );
  await page.getByRole('tab', { name: 'Channels' }).click();
  await expect(page.getByRole('row', { name: 'stable (default) 1.1.0' })).toContainText('1.0.0');
  await page.getByRole('tab', { name: 'APIs' }).click();
  await expect(page.getByRole('row', { name: 'Acorn acorn.example.com/v1 Provides' })).toBeVisible();
  await page.getByRole('tab', { name: 'Images' }).click();
  await expect(page.getByRole('cell', { name: 'registry.k8s.io/pause:3.10' })).toBeVisible();
  await page.getByLabel('Channel', { exact: true }).selectOption('2.0');
  await page.getByRole('link', { name: 'Install', exact: true }).click();
  await expect(page.getByLabel('Version', { exact: true })).toHaveValue('acorn.v2.0.0');
});

test('an unknown package is named', async ({ page }) => {
  await page.goto(packagePath('nothing,=here'));
  await expect(page.getByText('offers no package nothing,=here')).toBeVisible();
});

test("a hostile bundle's text stays text", async ({ page }) => {
  const elsewhere = [];
  page.on('request', (request) => request.url().startsWith(hub().origin) || elsewhere.push(request.url()));
  await page.goto(`${ours}&q=hostile`);
  await tiles(page).first().click();
  await expect(page.getByRole('heading', { level: 1 })).toContainText('<img src=x onerror=');
  await expect(page.getByText('Homepage')).toBeVisible();
  await expect(page.locator('a[href^="javascript"]')).toHaveCount(0);
  expect(await page.evaluate('window.attacked')).toBeUndefined();
  expect(elsewhere).toEqual([]);
});
