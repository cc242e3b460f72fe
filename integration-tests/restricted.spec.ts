import {
  expect,
  installButton,
  namespaceField,
  packagePath,
  rows,
  status,
  test,
  tiles,
} from './support/test.ts';

test("a namespace's admin browses, installs and watches there, and sees nothing else", async ({
  page,
  cluster,
  serveAs,
}) => {
  const [home, second, foreign] = [
    await cluster.namespaceWithGroup(),
    await cluster.namespaceWithGroup(),
    await cluster.namespaceWithGroup(),
  ];
  await cluster.install(foreign, 'foreign');
  await cluster.subscribe(second, 'acorn', { installPlanApproval: 'Manual' });
  const { origin } = await serveAs(await cluster.userToken('admin', home, second), home);

  await page.getByRole('searchbox').fill('tenant');
  await expect(tiles(page).first().locator('img')).not.toHaveJSProperty('naturalWidth', 0);
  await page.locator(`a[href="${packagePath('tenant')}"]`).click();
  await page.getByRole('link', { name: 'Install', exact: true }).click();
  await expect(namespaceField(page)).toHaveValue(home);
  await expect(page.getByRole('alert')).toContainText('nothing can be checked first');
  await page.getByLabel('I understand').check();
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
  await cluster.expectSucceeded(home, 'tenant.v1.0.0');

  const scope = page.getByRole('combobox', { name: 'Scope' });
  await page.goto(`${origin}/installed`);
  await scope.fill(foreign);
  await scope.press('Enter');
  await expect(page.getByText('You may not see this')).toBeVisible();
  await scope.fill(second);
  await scope.press('Enter');
  await expect(rows(page)).toHaveText([/acorn/]);
  await page.reload();
  await expect(rows(page)).toHaveText([/acorn.*Needs approval/, /Tenant.*Ready/]);

  await page.getByRole('link', { name: 'acorn' }).click();
  await expect(page.getByText('needs the permission to patch installplans')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Approve' })).toBeDisabled();
});

test('a user with no known namespace is told so, and is not served the cached catalog', async ({
  page,
  cluster,
  serveAs,
}) => {
  const namespace = await cluster.namespace();
  const { origin } = await serveAs(await cluster.userToken('view', namespace));
  await expect(page.getByText('You may not see this')).toBeVisible();
  await page.getByRole('combobox', { name: 'Scope' }).fill(namespace);
  await page.keyboard.press('Enter');
  await expect(tiles(page).first()).toBeVisible();
  expect((await page.request.get(`${origin}/api/catalog?namespace=default`)).status()).toBe(403);
});
