import { expect } from '@playwright/test';
import { ConfigMaps, RoleBindings, Roles, Secrets } from '../src/kube/kinds.ts';
import { ownerReferenceTo } from '../src/kube/objects.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { instanceKind } from './support/cluster.ts';
import { button, dialog, status, test } from './support/test.ts';

const kind = instanceKind('formful');
const field = (page, name) => page.getByLabel(name, { exact: true });
const editor = (page) => page.getByRole('textbox', { name: 'YAML' });
const alert = (page) => page.getByRole('alert');

async function installed(cluster) {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'formful');
  return { namespace, stored: (name) => cluster.client.find(kind, name, namespace) };
}

async function editYaml(page, change) {
  await editor(page).waitFor();
  const text = change((await editor(page).locator('.cm-line').allTextContents()).join('\n'));
  await editor(page).press('ControlOrMeta+a');
  await editor(page).evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, cancelable: true }));
  }, text);
}

test('an instance is made from the example, by form and YAML, and refused at its fields until it is right', async ({
  page,
  cluster,
}) => {
  const { namespace, stored } = await installed(cluster);
  await cluster.create(Secrets, namespace, 'vault');
  await page.goto(`/installed/${namespace}/formful?tab=instances`);
  await expect(status(page)).toHaveText('Ready');
  await expect(page.getByRole('link', { name: /^Create/ })).toHaveText(['Create Formful']);
  await page.getByRole('link', { name: 'Review and create its Formful' }).click();

  await expect(field(page, 'Replicas')).toHaveValue('1');
  await field(page, 'Replicas').fill('12');
  await field(page, 'Tier').selectOption('large');
  await expect(field(page, 'Bucket')).toBeHidden();
  await field(page, 'Back up').check();
  await field(page, 'Bucket').fill('007');
  await button(page, 'login').click();
  await field(page, 'Key').fill('pw123');
  await expect(field(page, 'Key')).toHaveAttribute('type', 'password');
  await field(page, 'From Secret').focus();
  await expect(page.locator('datalist option[value=vault]')).toBeAttached();
  await button(page, 'ports').click();
  await button(page, 'Add to ports').click();
  await field(page, 'Item 1').fill('8080');

  await button(page, 'Create').click();
  await expect(field(page, 'Replicas')).toHaveAccessibleDescription(/less than or equal to 9/);
  await expect(field(page, 'Key')).toHaveAccessibleDescription(/at least 6/);
  await expect(alert(page)).not.toContainText('pw123');
  await expectAccessibleEverywhere(page);
  await field(page, 'Replicas').fill('3');
  await field(page, 'Key').fill('hunter22');

  await button(page, 'YAML').click();
  await expect(editor(page)).toContainText('key: (hidden 1)');
  await expectAccessibleEverywhere(page);
  await editYaml(page, (text) => text.replace('spec:', 'spec: ['));
  await button(page, 'Form').click();
  await expect(alert(page).first()).toContainText(/line \d+/);
  await editYaml(page, (text) => text.replace('spec: [', 'spec:\n  typo: 1'));
  await button(page, 'Form').click();
  await button(page, 'Create').click();
  await expect(field(page, 'typo')).toHaveAccessibleDescription(/does not know this field/);
  expect(await stored('example')).toBeUndefined();
  await button(page, 'Remove typo').click();
  await button(page, 'Create').click();

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('example');
  expect((await stored('example')).spec).toEqual({
    ...{ size: 3, tier: 'large', backup: true, bucket: '007', ports: [8080] },
    ...{ login: { key: 'hunter22' }, extra: { on: 'no', since: '2024-01-01' } },
  });
  await expect(page.getByRole('main')).toContainText('(hidden 1)');
  await page.getByRole('tab', { name: 'YAML' }).click();
  await expect(page.getByRole('main')).toContainText('key: (hidden 1)');
  await expect(page.getByRole('main')).not.toContainText('hunter22');
});

test("an edit shows someone else's change and overwrites nothing; deleting shows what goes", async ({
  page,
  cluster,
}) => {
  const { namespace, stored } = await installed(cluster);
  const instance = await cluster.instance('formful', namespace, { spec: { size: 1, tier: 'small' } });
  await cluster.create(ConfigMaps, namespace, 'its-own', {
    metadata: { ownerReferences: [ownerReferenceTo(instance)] },
  });
  const report = async (status) =>
    cluster.client.replace(kind, { ...(await stored('production')), status }, 'status');
  await report({
    url: 'https://example.com/board',
    conditions: [{ type: 'Ready', status: 'False', message: 'Still warming up' }],
  });
  await page.goto(`/installed/${namespace}/formful?tab=instances`);
  await expect(page.getByRole('table', { name: 'Instances' })).toContainText('Ready=False');
  await expectAccessibleEverywhere(page);
  await page.getByRole('link', { name: 'production' }).click();
  await expect(page.getByRole('link', { name: 'https://example.com/board' })).toBeVisible();
  await expect(page.getByRole('table', { name: 'Conditions' })).toContainText('Still warming up');
  await expectAccessibleEverywhere(page);

  await button(page, 'Edit').click();
  await field(page, 'Replicas').fill('2');
  await cluster.client.patch(kind, instance, { spec: { tier: 'large' } });
  await button(page, 'Save').click();
  await expect(page.getByRole('table', { name: 'Their changes' }).locator('tbody tr')).toHaveText([
    'spec.tiersmalllarge',
  ]);
  expect((await stored('production')).spec).toEqual({ size: 1, tier: 'large' });
  await button(page, 'Make my changes on top of theirs').click();
  // A new status is nobody's edit.
  await report({ phase: 'Running' });
  await button(page, 'Save').click();
  await expect(button(page, 'Edit')).toBeVisible();
  expect(await stored('production')).toMatchObject({
    spec: { size: 2, tier: 'large' },
    status: { phase: 'Running' },
  });

  await page.getByRole('tab', { name: 'Related objects' }).click();
  await expect(page.getByRole('table', { name: 'Related objects' })).toContainText('its-own');
  await button(page, 'Delete').click();
  await expect(page.getByRole('region', { name: 'Goes' })).toContainText(/production.*its-own/);
  await cluster.client.patch(kind, instance, { spec: { size: 5 } });
  await button(dialog(page), 'Delete').click();
  await expect(dialog(page)).toContainText('The cluster has changed');
  expect(await stored('production')).toBeDefined();
  await button(dialog(page), 'Delete').click();
  await expect(page.getByText('No instance was found.')).toBeVisible();
  expect(await stored('production')).toBeUndefined();
});

async function openEditor(page, namespace) {
  await page.goto(`/installed/${namespace}/formful?tab=instances`);
  await page.getByRole('link', { name: 'production' }).click();
  await button(page, 'Edit').click();
}

async function addLabel(page, key, value) {
  await button(page, 'Labels').click();
  await field(page, 'New key in Labels').fill(key);
  await button(page.getByRole('group', { name: 'Labels' }), 'Add').click();
  await field(page, key).fill(value);
}

async function saved(page) {
  await button(page, 'Save').click();
  await expect(button(page, 'Edit')).toBeVisible();
}

test('two tabs edit one instance: both keep their changes, and choose where they differ', async ({
  page,
  cluster,
}) => {
  const { namespace, stored } = await installed(cluster);
  await cluster.instance('formful', namespace, {
    spec: { size: 1, ports: [80], login: { key: 'secret-0' } },
  });
  const [a, b] = [await page.context().newPage(), page];
  for (const [tab, label, size, port] of [
    [a, 'team', '2', '443'],
    [b, 'env', '3', '8080'],
  ]) {
    await openEditor(tab, namespace);
    await addLabel(tab, label, 'x');
    await field(tab, 'Replicas').fill(size);
    await field(tab, 'Key').fill(`secret-${size}`);
    await button(tab, 'Add to ports').click();
    await field(tab, 'Item 2').fill(port);
  }
  await saved(a);
  await a.close();
  await button(b, 'Save').click();
  await expect(b.getByRole('table', { name: 'Their changes' })).toContainText(/team.*443/s);
  await expect(b.getByRole('table', { name: 'Conflicting changes' }).locator('tbody tr')).toHaveCount(2);
  await expect(alert(b)).not.toContainText('secret-');
  await b.getByRole('radio', { name: /Keep theirs.*spec.size/ }).check();
  await expect(button(b, 'Make my changes on top of theirs')).toBeDisabled();
  await b.getByRole('radio', { name: /Keep yours.*spec.login.key/ }).check();
  await expectAccessibleEverywhere(b);
  await button(b, 'Make my changes on top of theirs').click();
  await saved(b);
  expect(await stored('production')).toMatchObject({
    metadata: { labels: { team: 'x', env: 'x' } },
    spec: { size: 2, ports: [80, 443, 8080], login: { key: 'secret-3' } },
  });
});

test('after a lost reply it reads back, and says so when it cannot', async ({ page, cluster }) => {
  const { namespace, stored } = await installed(cluster);
  let [goesDown, isDown] = [false, false];
  await page.route(/\/apis\/formful.example.com\/v1\/namespaces\//, async (route) => {
    if (isDown) return route.abort();
    if (route.request().method() === 'GET' || route.request().url().includes('dryRun'))
      return route.continue();
    await route.fetch();
    isDown = goesDown;
    return route.abort();
  });
  await page.goto(`/installed/${namespace}/formful?tab=instances`);
  await page.getByRole('link', { name: 'Create Formful' }).click();
  await button(page, 'Create').click();
  await button(page, 'Edit').click();

  goesDown = true;
  await field(page, 'Replicas').fill('2');
  await button(page, 'Save').click();
  await expect(alert(page)).toContainText('It is unknown whether this was saved');
  expect((await stored('example')).spec.size).toBe(2);
  isDown = false;
  await saved(page);
});

test('line breaks and 64-bit integers are saved as they were given', async ({ page, cluster }) => {
  const { namespace, stored } = await installed(cluster);
  const CERTIFICATE = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
  const ports = [JSON.rawJSON('1234567890123456789'), 80];
  await cluster.instance('formful', namespace, { spec: { ports, extra: { lines: ['one', 'a\r\nb'] } } });
  await openEditor(page, namespace);
  await page.context().grantPermissions(['clipboard-write']);
  await page.evaluate((text) => navigator.clipboard.writeText(text), CERTIFICATE);
  await button(page, 'login').click();
  for (const name of ['From Secret', 'Key']) await field(page, name).press('ControlOrMeta+v');
  await page.keyboard.type('more');
  await expect(page.getByRole('textbox', { name: 'Key', exact: true })).toHaveCSS(
    '-webkit-text-security',
    'disc',
  );
  const lines = page.getByRole('group', { name: 'lines' });
  await button(lines, 'Remove Item 1').click();
  await lines.getByRole('textbox').press('ControlOrMeta+End');
  await page.keyboard.type('c');
  await field(page, 'Item 2').fill('9223372036854775807');
  await button(page, 'YAML').click();
  await editYaml(page, (text) => text.replace('extra:', 'extra:\n    id: -1234567890123456789'));
  await saved(page);

  const { spec } = await stored('production');
  expect(spec.login).toEqual({ secret: CERTIFICATE, key: `${CERTIFICATE}more` });
  expect(JSON.stringify([spec.ports, spec.extra])).toBe(
    '[[1234567890123456789,9223372036854775807],{"id":-1234567890123456789,"lines":["a\\r\\nbc"]}]',
  );
});

test("a namespace's admin uses the API of an operator that they cannot see", async ({
  page,
  cluster,
  serveAs,
}) => {
  const home = await cluster.namespaceWithGroup({});
  await cluster.install(home, 'formful');
  const namespace = await cluster.namespace();
  const token = await cluster.userToken('admin', namespace);
  const rules = [{ apiGroups: ['formful.example.com'], resources: ['*'], verbs: ['*'] }];
  await cluster.create(Roles, namespace, 'formful', { rules });
  const subjects = [{ kind: 'Group', name: `system:serviceaccounts:${namespace}` }];
  await cluster.create(RoleBindings, namespace, 'formful', {
    subjects,
    roleRef: { kind: 'Role', name: 'formful' },
  });
  const { origin } = await serveAs(token, namespace);
  await page.goto(`${origin}/apis`);
  await page.getByRole('link', { name: 'Create Formful' }).click();
  await field(page, 'Replicas').fill('4');
  await button(page, 'Create').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('example');
  expect(await cluster.list(kind, namespace)).toMatchObject([{ spec: { size: 4 } }]);
});
