import { expect } from '@playwright/test';
import { CatalogSources } from '../src/olm/kinds.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { CATALOG, CATALOG_NAMESPACE } from './support/cluster.ts';
import { button, dialog, namespaceField, test, tiles } from './support/test.ts';

const field = (page, name) => dialog(page).getByLabel(name, { exact: true });
const rowOf = (page, name) =>
  page.getByRole('table', { name: 'Sources' }).getByRole('row', { name: new RegExp(name) });

async function fillNewSource(page, name, namespace, address) {
  await page.goto('/sources');
  await button(page, 'Add a source').click();
  await field(page, 'Name').fill(name);
  await field(page, 'One namespace').check();
  await namespaceField(page).fill(namespace);
  await field(page, 'A running server').check();
  await field(page, 'Address').fill(address);
  await button(dialog(page), 'Review').click();
}

test('a source is added, offered beside the first, edited, and removed after showing who needs it', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  const { spec } = await cluster.client.find(CatalogSources, CATALOG, CATALOG_NAMESPACE);
  const catalog = await page.context().newPage();
  await catalog.goto('/catalog?q=sourced');
  await expect(tiles(catalog).first()).not.toContainText('sources');

  await fillNewSource(page, 'team', namespace, spec.address);
  await button(dialog(page), 'Add').click();
  await expect(dialog(page)).toBeHidden();
  await expect(rowOf(page, 'team')).toContainText(new RegExp(`${namespace}Ready ?\\d\\d`));

  await expect(catalog.locator('.oh-tile[title=sourced]')).toHaveText([/2 sources/]);
  await catalog.locator('.oh-tile[title=sourced]').click();
  await catalog.getByLabel('Source', { exact: true }).selectOption({ label: `team (${namespace}/team)` });
  await expect(catalog).toHaveURL(`/catalog/${namespace}/team/sourced`);
  await catalog.close();

  await cluster.subscribe(namespace, 'sourced', { source: 'team', sourceNamespace: namespace });
  await cluster.expectSucceeded(namespace, 'sourced.v1.0.0');
  await button(page, 'Edit team').click();
  await field(page, 'Priority').fill('high');
  await button(dialog(page), 'Review').click();
  await expect(dialog(page)).toContainText('Give a whole number');
  await expectAccessibleEverywhere(page);
  await field(page, 'Priority').fill('7');
  await button(dialog(page), 'Review').click();
  await expect(dialog(page)).toContainText(`These come from it: ${namespace}/sourced`);
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toBeHidden();
  expect((await cluster.client.find(CatalogSources, 'team', namespace)).spec).toEqual({
    sourceType: 'grpc',
    address: spec.address,
    priority: 7,
  });

  await button(page, 'Remove team').click();
  await expect(dialog(page)).toContainText(`${namespace}/sourced`);
  await expect(button(dialog(page), 'Remove')).toBeDisabled();
  await field(page, 'I understand, go ahead').check();
  await button(dialog(page), 'Remove').click();
  await expect(rowOf(page, 'team')).toBeHidden();
  await cluster.expectSucceeded(namespace, 'sourced.v1.0.0');
});

test('a source that never answers is taken away again by cancelling', async ({ page, cluster }) => {
  const namespace = await cluster.namespace();
  await fillNewSource(page, 'silent', namespace, '127.0.0.1:9');
  await button(dialog(page), 'Add').click();
  await expect(dialog(page)).toContainText('TRANSIENT_FAILURE');
  await button(dialog(page), 'Cancel').click();
  await expect.poll(() => cluster.list(CatalogSources, namespace)).toEqual([]);
});

test('a package that is not for use alone is hidden until asked for', async ({ page }) => {
  await page.goto('/catalog?q=companion');
  await expect(page.getByText('No operator matches')).toBeVisible();
  await button(page, 'Show 1 hidden').click();
  await expect(tiles(page)).toHaveText([/Companion/]);
});
