import { gzipSync } from 'node:zlib';
import { ServiceAccounts } from '../src/kube/kinds.ts';
import { loadContext } from '../src/kubeconfig/load.ts';
import { Csvs, InstallPlans, Subscriptions } from '../src/olm/kinds.ts';
import { LIFECYCLE_SCHEMA } from '../src/olm/openshift/lifecycle.ts';
import { ClusterVersions } from '../src/olm/openshift/settings.ts';
import { startServer } from '../tests/support/hub.ts';
import { startBridge } from './console/bridge.ts';
import { expect, fillInstallForm, hub, installButton, rows, status, test, tiles } from './support/test.ts';

let server, bridge, pages;

test.beforeAll(async () => {
  const { token } = loadContext(hub()).user;
  test.skip(!token, 'the console acts with a token, and this kubeconfig has none');
  server = await startServer(hub().kubeconfig, ['--mode', 'plugin']);
  bridge = await startBridge(hub().kubeconfig, server.web, token);
  pages = `${bridge.origin}/console/operator-hub`;
});

test.afterAll(() => Promise.all([bridge?.close(), server?.stop('SIGKILL')]));

const setConsole = (page, changes) => page.evaluate((state) => window.setConsoleState(state), changes);

function requestsOf(page) {
  const urls = [];
  page.on('request', (request) => urls.push(request.url()));
  return (part) => urls.filter((url) => url.includes(part));
}

async function gzippedSize(page, urls) {
  const bodies = await Promise.all(urls.map(async (url) => (await page.request.get(url)).body()));
  return bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
}

test("loads through the console's loader, and installs an operator", async ({ page, cluster }) => {
  const namespace = cluster.newName();
  await fillInstallForm(page, 'plugged', { mode: 'Own namespace', namespace, origin: pages });
  await installButton(page).click();
  await expect(status(page)).toHaveText('Ready');
  await expect(page).toHaveURL(`${pages}/installed/${namespace}/plugged`);
  await cluster.expectSucceeded(namespace, 'plugged.v1.0.0');

  for (const kind of [Subscriptions, InstallPlans, Csvs]) {
    await page.goto(`${bridge.origin}/console/details`);
    await expect(page.getByRole('link', { name: 'Operator catalog' })).toBeVisible();
    await setConsole(page, { tabObject: (await cluster.list(kind, namespace))[0] });
    await expect(status(page)).toHaveText('Ready');
  }
});

test("the dashboard counts operators by their status, and the list shows the catalog's support data", async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'boarded');
  await cluster.openShiftSetting(
    ClusterVersions,
    {
      spec: { clusterID: '00000000-0000-4000-8000-000000000000' },
      status: {
        desired: { version: '4.22.1', image: '' },
        availableUpdates: null,
        observedGeneration: 1,
        versionHash: '',
      },
    },
    'version',
  );
  const versions = [
    {
      name: '1.0',
      phases: [{ name: 'Full support', startDate: '2020-01-01', endDate: '2999-12-31' }],
      platformCompatibility: [{ name: 'openshift', versions: ['4.21'] }],
    },
  ];
  await page.route('**/api/olm/lifecycle/*/*/boarded', (route) =>
    route.fulfill({ json: { schema: LIFECYCLE_SCHEMA, package: 'boarded', versions } }),
  );
  await page.goto(`${bridge.origin}/console/dashboards`);
  await page.getByRole('link', { name: /^Ready: \d+$/ }).click();
  await expect(rows(page).filter({ hasText: namespace })).toContainText(
    /Full support until 2999-12-31.*Not made for this OpenShift/,
  );

  await cluster.remove(ServiceAccounts, namespace, 'boarded-operator');
  await page.goto(`${bridge.origin}/console/dashboards`);
  await expect(page.getByRole('link', { name: /^(Failed|Needs attention): \d+$/ })).toBeVisible();
});

test('stays within its size budgets, and is gone without OLM', async ({ page, cluster }) => {
  // The doctor's code follows the tiles, and only once an operator is known to be installed.
  const installsKnown = Promise.withResolvers();
  await page.route(/\/(subscriptions|clusterextensions)\?/, (route) =>
    installsKnown.promise.then(() => route.continue()),
  );
  const requested = requestsOf(page);
  await page.goto(`${bridge.origin}/console/details`);
  await expect(page.getByRole('link', { name: 'Operator catalog' })).toBeVisible();
  expect(await gzippedSize(page, requested('/api/plugins/'))).toBeLessThan(5000);
  await page.getByRole('link', { name: 'Operator catalog' }).click();
  await expect(tiles(page).first().locator('img')).toBeVisible();
  expect(await gzippedSize(page, requested('/api/plugins/'))).toBeLessThan(100_000);
  expect(requested('/hub/api/catalog')).not.toEqual([]);
  expect(requested('/packagemanifests').filter((url) => !url.endsWith('/icon'))).toEqual([]);
  await cluster.subscribe(await cluster.namespace(), 'acorn');
  installsKnown.resolve();
  await expect(tiles(page).filter({ hasText: 'Acorn' })).toContainText('Failed');
  expect(await gzippedSize(page, requested('/api/plugins/'))).toBeLessThan(135_000);
  for (const url of requested('/api/plugins/').filter((name) => name.endsWith('.css'))) {
    expect(await (await page.request.get(url)).text()).not.toContain('.pf-v6-');
  }
  await page.evaluate(() => window.plugins.setFeatureFlags({ OPERATOR_HUB_OLM: false }));
  await expect(page.getByRole('link')).toHaveCount(0);
});

test('works without its proxy, and follows the language', async ({ page }) => {
  await page.route('**/api/proxy/**', (route) => route.fulfill({ status: 404 }));
  await page.goto(`${pages}/catalog?q=acorn`);
  await expect(tiles(page).first()).toContainText('Acorn Postgres');
  await page.evaluate(() => {
    window.i18next.addResource('de', 'plugin__operator-hub', 'Operator catalog', 'Operatorkatalog');
    return window.i18next.changeLanguage('de');
  });
  await expect(page.getByRole('heading', { name: 'Operatorkatalog' })).toBeVisible();
  await expect(page.getByText('Install state')).toBeVisible();
});

test('follows the project, and while impersonating shows, watches and writes as that user', async ({
  page,
  cluster,
}) => {
  const [hidden, own] = [await cluster.namespaceWithGroup(), await cluster.namespaceWithGroup()];
  await cluster.install(hidden, 'secret');
  await cluster.grant('view', own, { kind: 'User', name: 'tenant' });
  await page.goto(`${pages}/installed`);
  await expect(rows(page).filter({ hasText: hidden })).toBeVisible();
  await setConsole(page, { project: hidden });
  await expect(rows(page)).toHaveText([/Secret/]);

  const requested = requestsOf(page);
  await page.evaluate(() => {
    const Socket = window.WebSocket;
    window.protocols = new Set();
    window.WebSocket = function (url, protocols) {
      window.protocols.add(String(protocols));
      return new Socket(url, protocols);
    };
    // In the same task, because the admin's watches may still be opening until then.
    window.setConsoleState({
      sdkCore: { impersonate: { kind: 'User', name: 'tenant', subprotocols: ['Impersonate-User.dGVuYW50'] } },
    });
  });
  await expect(page.getByText('User "tenant" cannot list')).toBeVisible();
  await expect(rows(page)).toHaveCount(0);

  await setConsole(page, { project: own });
  await expect(page.getByText('No operator runs here')).toBeVisible();
  await cluster.subscribe(own, 'visible');
  await expect(rows(page)).toHaveText([/Visible.*Ready/]);
  expect(await page.evaluate(() => [...window.protocols])).toEqual(['Impersonate-User.dGVuYW50']);

  await page.getByRole('link', { name: 'Operator catalog' }).click();
  await tiles(page).first().click();
  await page.getByRole('link', { name: 'Install', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText('create subscriptions');
  expect(requested('/api/proxy/')).toEqual([]);
});

test("typing YAML sets off none of the console's shortcuts, and counts as activity", async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, 'typist');
  await page.goto(`${pages}/installed/${namespace}/typist?tab=instances`);
  await page.getByRole('link', { name: 'Create Typist' }).click();
  await page.getByRole('button', { name: 'YAML' }).click();
  const editor = page.getByRole('textbox', { name: 'YAML' });
  await editor.clear();
  await page.evaluate(() => (window.keysSeen = 0));
  const text = 'annotations: example.com/n';
  await page.keyboard.type(text, { delay: 20 });
  await expect(editor).toHaveText(text);
  expect(await page.evaluate(() => window.keysSeen)).toBe(text.length);

  await page.getByRole('button', { name: 'Check' }).press('n');
  await expect(page.getByLabel('Select project')).toBeFocused();
});

test('its proxy answers only for a token, and only what that token may see', async ({ request, cluster }) => {
  const namespace = await cluster.namespace();
  const admin = { authorization: `Bearer ${loadContext(hub()).user.token}` };
  const tenant = { authorization: `Bearer ${await cluster.userToken('view', namespace)}` };
  const statusOf = async (path, headers) => (await request.get(server.web + path, { headers })).status();
  expect(await statusOf('/api/catalog', admin)).toBe(200);
  expect(await statusOf('/api/catalog', tenant)).toBe(403);
  expect(await statusOf(`/api/catalog?namespace=${namespace}`, tenant)).toBe(200);
  expect(await statusOf('/api/catalog', {})).toBe(401);
  expect(await statusOf('/api/catalog', { authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusOf('/api/catalog', { ...admin, 'impersonate-user': 'tenant' })).toBe(403);
  expect(await statusOf('/api/kubernetes/version', admin)).toBe(404);
});
