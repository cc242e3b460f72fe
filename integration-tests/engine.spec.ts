import { readFileSync, statSync } from 'node:fs';
import { ConfigMaps, Crds, Deployments, Secrets } from '../src/kube/kinds.ts';
import { ownerReferenceTo } from '../src/kube/objects.ts';
import { intentName } from '../src/olm/intents.ts';
import { CatalogSources, Subscriptions } from '../src/olm/kinds.ts';
import { spawnHub } from '../tests/support/hub.ts';
import { argsOf, cli, fails, succeeds } from './support/cli.ts';
import { CATALOG, CATALOG_NAMESPACE, instanceKind } from './support/cluster.ts';
import {
  button,
  dialog,
  expect,
  fillInstallForm,
  installButton,
  namespaceField,
  test,
} from './support/test.ts';

const at = (namespace, name) => ({ metadata: { namespace, name } });
const ownedBy = (owner) => ({ metadata: { ownerReferences: [ownerReferenceTo(owner)] } });
const goAhead = (page) => page.getByLabel('I understand').check();

async function addVariable(page, name, value) {
  await button(page, 'Add a variable').click();
  await page.getByRole('textbox', { name: 'Name' }).last().fill(name);
  await page.getByRole('textbox', { name: 'Value' }).last().fill(value);
}

test('Settings keeps a change that someone else made while its dialog was open', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'merged');
  await page.goto(`/installed/${namespace}/merged?tab=settings`);
  await addVariable(page, 'MODE', 'mine');
  await button(page, 'Save').click();
  await expect(button(dialog(page), 'Change')).toBeEnabled();
  const theirs = [
    { name: 'PROXY', value: 'on' },
    { name: 'MODE', value: 'theirs' },
  ];
  await cluster.client.patch(Subscriptions, at(namespace, 'merged'), { spec: { config: { env: theirs } } });
  await button(dialog(page), 'Change').click();

  await expect(dialog(page)).toContainText('Someone else has changed config.env[name=MODE].value');
  await expect(button(dialog(page), 'Change')).toBeDisabled();
  await dialog(page).getByRole('radio', { name: 'Keep yours' }).check();
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toBeHidden();
  const { spec } = await cluster.client.find(Subscriptions, 'merged', namespace);
  expect(spec.config.env).toEqual([theirs[0], { name: 'MODE', value: 'mine' }]);
});

test('a change of channel and settings is whole after a reload halfway', async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'reloaded');
  await page.goto(`/installed/${namespace}/reloaded?tab=settings`);
  await page.getByLabel('Channel', { exact: true }).selectOption('fast');
  await addVariable(page, 'PASSWORD', 'hunter2');
  await button(page, 'Save').click();
  await expect(dialog(page)).toContainText('Switch to channel fast. Change the environment.');
  await button(dialog(page), 'Change').click();
  const spec = async () => (await cluster.client.find(Subscriptions, 'reloaded', namespace)).spec;
  await expect.poll(spec, { intervals: [50] }).toMatchObject({ installPlanApproval: 'Manual' });
  await page.reload();

  expect(JSON.stringify(await cluster.list(ConfigMaps, namespace))).not.toContain('hunter2');
  await button(page, 'Resume').click();
  await goAhead(page);
  await button(dialog(page), 'Resume').click();
  await expect(dialog(page)).toBeHidden();
  await cluster.expectSucceeded(namespace, 'reloaded.v1.1.0');
  expect(await spec()).toMatchObject({
    channel: 'fast',
    installPlanApproval: 'Automatic',
    config: { env: [{ name: 'PASSWORD', value: 'hunter2' }] },
  });
});

test('a reload during an install comes back to that install, which can be undone', async ({
  page,
  cluster,
}) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'refreshed', { mode: 'Own namespace', namespace });
  await page.getByRole('radio', { name: 'Manual' }).check();
  await installButton(page).click();
  await expect(button(page, 'Approve')).toBeVisible();
  await page.reload();
  await expect(page.getByText(`Installing refreshed in ${namespace} has not finished`)).toBeVisible();
  await expect(namespaceField(page)).toHaveValue(namespace);
  await expect(installButton(page)).toBeDisabled();
  await button(page, 'Undo').click();
  await goAhead(page);
  await button(dialog(page), 'Undo').click();
  await expect(dialog(page)).toBeHidden();
  expect(await cluster.list(Subscriptions, namespace)).toEqual([]);
});

test('a reinstall that is cancelled halfway says that the operator is gone, as the doctor does, and resumes', async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'halted');
  // Keeps the reinstall waiting for the old Subscription to go.
  const finalize = (finalizers) =>
    cluster.client.patch(Subscriptions, at(namespace, 'halted'), { metadata: { finalizers } });
  await finalize(['example.com/hold']);
  await page.goto(`/installed/${namespace}/halted`);
  await button(page, 'Reinstall').click();
  await button(dialog(page), 'Reinstall').click();
  await expect(dialog(page)).toContainText('waits for example.com/hold');
  await fails(`uninstall halted -n ${namespace}`, 'is running it in a browser tab');
  await button(dialog(page), 'Cancel').click();
  await expect(dialog(page).getByRole('alert')).toContainText(
    `Reinstalling halted in ${namespace} has not finished`,
  );
  await finalize(null);
  expect(await cli(`doctor -n ${namespace}`)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('ERROR unfinished-action'),
  });

  await button(dialog(page), 'Resume').click();
  await expect(dialog(page)).toContainText('Subscribe again');
  await button(dialog(page), 'Resume').click();
  await expect(dialog(page)).toBeHidden();
  await cluster.expectSucceeded(namespace, 'halted.v1.0.0');
  await expect(page.getByText('has not finished')).toBeHidden();
});

test('cancelling an edit that breaks a source puts it back', async ({ page, cluster }) => {
  const namespace = await cluster.namespace();
  const { spec } = await cluster.client.find(CatalogSources, CATALOG, CATALOG_NAMESPACE);
  await cluster.create(CatalogSources, namespace, 'brittle', { spec });
  await page.goto('/sources');
  await button(page, 'Edit brittle').click();
  await dialog(page).getByLabel('Address', { exact: true }).fill('127.0.0.1:9');
  await button(dialog(page), 'Review').click();
  await button(dialog(page), 'Change').click();
  await expect(dialog(page)).toContainText('Waiting for the catalog to answer');
  await button(dialog(page), 'Cancel').click();
  await expect(dialog(page)).toContainText('Catalog brittle is set as it was before');
  expect((await cluster.client.find(CatalogSources, 'brittle', namespace)).spec).toEqual(spec);
});

test('an install goes on to its end when its reader has gone', async ({ cluster }) => {
  const namespace = cluster.newName();
  const { child, printed, ended } = spawnHub(argsOf(`install piped -n ${namespace} --mode own --yes`));
  await printed(/^\[intent\]/m);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  expect((await ended).code).toBe(0);
  expect(await cluster.client.find(ConfigMaps, intentName('piped'), namespace)).toBeUndefined();
  await cluster.expectSucceeded(namespace, 'piped.v1.0.0');
});

test('a backup brings back the version, the settings, the instance and their Secrets', async ({
  cluster,
}, testInfo) => {
  test.slow();
  const { client } = cluster;
  const namespace = cluster.newName();
  await succeeds(`install saved -n ${namespace} --mode own --version 1.0.0`);
  const config = { env: [{ name: 'MODE', value: 'careful' }] };
  await client.patch(Subscriptions, at(namespace, 'saved'), { spec: { config } });
  const instance = await cluster.instance('saved', namespace, { spec: { size: 3 } });
  const [deployment] = await cluster.list(Deployments, namespace);
  await cluster.create(Secrets, namespace, 'authority', {
    ...ownedBy(deployment),
    data: { key: btoa('ca') },
  });
  await cluster.create(Secrets, namespace, 'login', {
    ...ownedBy(instance),
    data: { password: btoa('hunter2') },
  });

  const line = `uninstall saved -n ${namespace} --delete-crds --confirm saved`;
  await fails(line, 'the bundle cannot make them again: Secret authority');
  const file = testInfo.outputPath('backup.yaml');
  expect(await succeeds(`${line} --backup ${file}`)).toContain('The contents of volumes are not in it');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).not.toMatch(/\buid:/);
  expect(await client.find(Crds, 'saveds.saved.example.com')).toBeUndefined();

  await succeeds(`restore ${file}`);
  await cluster.expectSucceeded(namespace, 'saved.v1.0.0');
  expect((await client.find(Subscriptions, 'saved', namespace)).spec).toMatchObject({
    config,
    installPlanApproval: 'Manual',
  });
  const [[restored], [operator]] = await Promise.all(
    [instanceKind('saved'), Deployments].map((kind) => cluster.list(kind, namespace)),
  );
  expect(restored.spec).toEqual({ size: 3 });
  expect(await client.find(Secrets, 'login', namespace)).toMatchObject({
    ...ownedBy(restored),
    data: { password: btoa('hunter2') },
  });
  expect(await client.find(Secrets, 'authority', namespace)).toMatchObject(ownedBy(operator));

  await client.patch(instanceKind('saved'), restored, { spec: { size: 5 } });
  await fails(`restore ${file}`, `would be replaced: Saved ${namespace}/production`);
  await succeeds(`restore ${file} --keep-existing`);
  expect(await cluster.list(instanceKind('saved'), namespace)).toMatchObject([{ spec: { size: 5 } }]);
});
