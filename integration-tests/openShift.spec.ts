import { expect } from '@playwright/test';
import { Namespaces, RoleBindings } from '../src/kube/kinds.ts';
import { Subscriptions } from '../src/olm/kinds.ts';
import {
  Authentications,
  CloudCredentials,
  Consoles,
  Infrastructures,
  OperatorHubs,
} from '../src/olm/openshift/settings.ts';
import { expectAccessible } from './support/accessible.ts';
import { cli, succeeds } from './support/cli.ts';
import {
  button,
  dialog,
  installButton,
  namespaceField,
  packagePath,
  rows,
  status,
  test,
} from './support/test.ts';

const plugins = async (cluster) => (await cluster.client.find(Consoles, 'cluster')).spec.plugins;

test("OpenShift's parts show only where its APIs exist", async ({ page }) => {
  await page.goto(`${packagePath('wishful')}/install`);
  await expect(page.getByLabel('These labels and annotations')).toBeVisible();
  await expect(page.getByLabel(/Cluster monitoring|Console plugin|ROLEARN/)).toHaveCount(0);
});

test('all that a bundle asks for is shown, granted by choice, and its plugin goes with it', async ({
  page,
  cluster,
}) => {
  const namespace = 'openshift-wishful';
  await Promise.all([
    cluster.openShiftSetting(Consoles, { spec: { managementState: 'Managed', plugins: ['other'] } }),
    cluster.openShiftSetting(CloudCredentials, { spec: { credentialsMode: 'Manual' } }),
    cluster.openShiftSetting(Infrastructures, { spec: {}, status: { platform: 'AWS' } }),
    cluster.openShiftSetting(Authentications, {
      spec: { serviceAccountIssuer: 'https://issuer.example.com' },
    }),
  ]);
  await page.goto(`${packagePath('wishful')}/install`);
  await expect(namespaceField(page)).toHaveValue(namespace);
  await expect(page.getByRole('radio', { name: 'Manual' })).toBeChecked();
  for (const wish of ['Cluster monitoring', 'Console plugin wishful-plugin']) {
    await expect(page.getByLabel(wish)).not.toBeChecked();
    await page.getByLabel(wish).check();
  }
  await page.getByLabel('AWS ROLEARN').fill('arn:aws:iam::1:role/a');
  await page.getByRole('radio', { name: 'Automatic' }).check();
  await expect(page.getByRole('alert')).toContainText('pod-security.kubernetes.io/enforce=privileged');
  await expect(installButton(page)).toBeDisabled();
  await page.getByLabel('I understand, go ahead').check();
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');

  const created = await cluster.client.find(Namespaces, namespace);
  expect(created.metadata.labels).toMatchObject({
    'pod-security.kubernetes.io/enforce': 'privileged',
    'openshift.io/cluster-monitoring': 'true',
  });
  expect(await cluster.client.find(RoleBindings, `${namespace}-prometheus`, namespace)).toMatchObject({
    subjects: [{ name: 'prometheus-k8s' }],
  });
  expect(await cluster.list(Subscriptions, namespace)).toMatchObject([
    { spec: { config: { env: [{ name: 'ROLEARN', value: 'arn:aws:iam::1:role/a' }] } } },
  ]);
  expect(await plugins(cluster)).toEqual(['other', 'wishful-plugin']);
  await page.getByRole('tab', { name: 'About' }).click();
  await expect(page.getByRole('switch', { name: 'wishful-plugin' })).toBeChecked();
  for (const tab of ['Permissions', 'Logs', 'Events', 'Images']) {
    await page.getByRole('tab', { name: tab }).click();
    await expect(page.getByRole('tabpanel')).toContainText(
      { Permissions: 'configmaps', Logs: 'empty', Events: 'wishful-operator', Images: 'registry.k8s.io' }[
        tab
      ],
    );
    await expectAccessible(page);
  }

  await page.goto('/installed?q=wishful');
  await expect(rows(page)).toHaveText([/Console plugin wishful-plugin is on/]);

  await succeeds(`uninstall wishful -n ${namespace}`);
  expect(await plugins(cluster)).toEqual(['other']);
  await cluster.client.delete(Namespaces, created);
});

test('a default source is switched off, and the others stay as they are', async ({ page, cluster }) => {
  const sources = [{ name: 'certified-operators', disabled: true }, { name: 'community-operators' }];
  await cluster.openShiftSetting(OperatorHubs, {
    spec: { sources: sources.slice(0, 1) },
    status: { sources },
  });
  await page.goto('/sources');
  await expect(page.getByRole('switch', { name: 'certified-operators' })).not.toBeChecked();
  await page.getByText('community-operators').click();
  await button(dialog(page), 'Change').click();
  await expect(page.getByRole('switch', { name: 'community-operators' })).not.toBeChecked();
  expect((await cluster.client.find(OperatorHubs, 'cluster')).spec.sources).toEqual(
    sources.map(({ name }) => ({ name, disabled: true })),
  );
});

test("operators that block the cluster's upgrade are named, in either numbering", async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'dated');
  await page.goto('/doctor?tab=upgrade&to=4.20');
  await expect(
    page.getByText('No operator declares anything against OpenShift 4.20 (Kubernetes 1.33)'),
  ).toBeVisible();
  await page.getByLabel('Target version').fill('1.34');
  await expect(page.getByRole('tabpanel')).toContainText(
    'dated.v1.0.0 supports OpenShift only up to 4.20, not 4.21',
  );
  expect((await cli(`doctor -n ${namespace} --upgrade-to 4.21`)).code).toBe(1);
  expect((await cli(`doctor -n ${namespace} --upgrade-to 4.20`)).code).toBe(0);
});
