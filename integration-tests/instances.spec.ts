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
    'spec.tiersmalllargesmall',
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
  await expect(dialog(page)).toContainText('has been edited since it was shown');
  await dialog(page).getByText('Close').click();
  await button(page, 'Delete').click();
  await button(dialog(page), 'Delete').click();
  await expect(page.getByText('No instance was found.')).toBeVisible();
  expect(await stored('production')).toBeUndefined();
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
