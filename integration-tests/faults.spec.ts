import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { ApiServices, ClusterRoleBindings } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { loadContext } from '../src/kubeconfig/load.ts';
import { CatalogSources, PACKAGE_API, Subscriptions } from '../src/olm/kinds.ts';
import { findBinaries } from '../src/sandbox/controlPlane/binaries.ts';
import { startHub, startServer } from '../tests/support/hub.ts';
import { CATALOG_FOLDER } from './support/catalog.ts';
import { Cluster } from './support/cluster.ts';
import { faultyLink } from './support/faultyLink.ts';
import { rows, test, tiles } from './support/test.ts';

// A sandbox of its own, whose API server is started again whenever it is killed.
test.describe.configure({ mode: 'serial' });

let sandbox, cluster, folder;

const killApiServer = () => process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL');

test.beforeAll(async () => {
  folder = test.info().outputPath();
  mkdirSync(folder, { recursive: true });
  const real = (await findBinaries({ report() {}, signal: new AbortController().signal }))['kube-apiserver'];
  writeFileSync(
    join(folder, 'kube-apiserver'),
    `#!/bin/sh\nwhile :; do '${real}' "$@" & echo $! > '${folder}/pid'; wait; done 2>/dev/null\n`,
    { mode: 0o755 },
  );
  sandbox = await startHub(['sandbox', '--catalog', CATALOG_FOLDER], { env: { KUBEBUILDER_ASSETS: folder } });
  cluster = new Cluster((await connect(sandbox)).client);
});

test.afterAll(async () => {
  await sandbox?.stop();
  if (existsSync(join(folder, 'pid'))) killApiServer();
});

const outOfDate = (page) => page.getByText('This page is out of date');

/** An Installed page behind a link of its own, on a namespace with one operator that is about to be replaced. */
async function watcher(browser, name) {
  const namespace = await cluster.namespaceWithGroup();
  const old = await cluster.subscribe(namespace, `${name}-old`);
  const link = await faultyLink(sandbox.kubeconfig);
  const file = join(folder, `${name}.kubeconfig`);
  const logIn = (token = loadContext(sandbox).user.token) =>
    writeFileSync(
      file,
      JSON.stringify({
        'current-context': name,
        clusters: [{ name, cluster: { server: link.url } }],
        users: [{ name, user: { token } }],
        contexts: [{ name, context: { cluster: name, user: name } }],
      }),
    );
  logIn();
  const served = { hub: await startHub(['--kubeconfig', file]) };
  const page = await browser.newPage();
  await page.goto(served.hub.url);
  await page.goto(`${served.hub.origin}/installed?q=${namespace}`);
  await expect(rows(page)).toHaveText([new RegExp(`${name}-old`)]);
  return {
    ...{ page, link, file, logIn, served, namespace },
    async change() {
      await cluster.client.delete(Subscriptions, old);
      await cluster.subscribe(namespace, `${name}-new`);
    },
    async expectCaughtUp(timeout?) {
      await expect(rows(page)).toHaveText([new RegExp(`${name}-new`)], { timeout });
      await expect(outOfDate(page)).toBeHidden({ timeout });
      await page.close();
      await served.hub.stop();
      link.close();
    },
  };
}

const FAULTS = {
  async cut({ page, link, change }) {
    link.refuse = () => [503];
    link.cut();
    await expect(outOfDate(page)).toBeVisible();
    await change();
    link.refuse = undefined;
  },
  async throttled({ page, link, change }) {
    link.refuse = () => [429, { 'retry-after': '2' }];
    link.cut();
    await expect(outOfDate(page)).toBeVisible();
    await change();
    link.refuse = undefined;
  },
  async expired({ page, link, change, logIn, namespace }) {
    link.refuse = ({ headers }) =>
      headers.authorization.endsWith(loadContext(sandbox).user.token) ? [401] : undefined;
    link.cut();
    await expect(outOfDate(page)).toBeVisible();
    await change();
    const roleRef = { kind: 'ClusterRole', name: 'cluster-admin' };
    await cluster.create(ClusterRoleBindings, undefined, namespace, {
      roleRef,
      subjects: [{ kind: 'Group', name: `system:serviceaccounts:${namespace}` }],
    });
    logIn(await cluster.userToken('view', namespace));
  },
  async gone({ link, change }) {
    const answered = new Set();
    link.rewrite = (url) =>
      url.includes('watch=true')
        ? (answered.add(url), url.replace(/resourceVersion=\d+/, 'resourceVersion=1'))
        : url;
    link.cut();
    await expect.poll(() => answered.size).toBeGreaterThan(5);
    await change();
    link.rewrite = undefined;
  },
  async restarted({ page, served, file, change }) {
    await served.hub.stop();
    await expect(outOfDate(page)).toBeVisible();
    await change();
    served.hub = await startHub(['--kubeconfig', file, '--port', new URL(served.hub.origin).port]);
    // Each launch has a new secret, which the browser gets from the tab that the launch opens.
    await page.request.get(served.hub.url);
  },
};

test('after each fault of the link or of our server, the page says so and ends equal to the cluster', async ({
  browser,
}) => {
  test.slow();
  const stalled = await watcher(browser, 'stalled');
  await stalled.page.evaluate(() =>
    new MutationObserver(() => (window.warned ||= document.body.textContent.includes('out of date'))).observe(
      document.body,
      { subtree: true, childList: true },
    ),
  );
  stalled.link.stall();
  await stalled.change();
  for (const [name, inflict] of Object.entries(FAULTS)) {
    await test.step(name, async () => {
      const watching = await watcher(browser, name);
      await inflict(watching);
      await watching.expectCaughtUp();
    });
  }
  // A watch that carries nothing is given up when the API server should have ended it.
  await expect.poll(() => stalled.page.evaluate(() => window.warned), { timeout: 70_000 }).toBe(true);
  await stalled.expectCaughtUp();
});

test('with the package server down, the catalog says that it is out of date, and recovers', async ({
  page,
}) => {
  await page.goto(sandbox.url);
  await expect(tiles(page).first()).toBeVisible();
  const api = await cluster.client.find(ApiServices, PACKAGE_API);
  await cluster.client.patch(ApiServices, api, { spec: { service: { name: 'nowhere' } } });
  await expect(page.getByText(/may be out of date: .*package server/)).toBeVisible();
  await expect(tiles(page).first()).toBeVisible();
  await page.getByRole('link', { name: 'Doctor' }).click();
  await expect(page.getByText('The package server is down')).toBeVisible();
  await cluster.client.patch(ApiServices, api, { spec: api.spec });
  await expect(page.getByText('The package server is down')).toBeHidden();
});

test('tiles show while a slow catalog is still being read', async ({ browser }) => {
  const { page, link, served, namespace } = await watcher(browser, 'slow');
  let release;
  const released = new Promise((resolve) => (release = resolve));
  link.rewrite = (url) => (url.includes('catalog%3Dslow') ? released.then(() => url) : url);
  const { spec } = await cluster.client.find(CatalogSources, 'demo', 'olm');
  await cluster.create(CatalogSources, namespace, 'slow', { spec });
  await page.goto(`${served.hub.origin}/catalog`);
  await expect(page.getByText('More catalogs are on their way')).toBeVisible();
  await expect(tiles(page).first()).not.toContainText('2 sources');
  release();
  await expect(tiles(page).first()).toContainText('2 sources');
  await page.close();
  await served.hub.stop();
  link.close();
});

test("the page outlives a restart of the API server, also behind a team's server", async ({ browser }) => {
  const watching = await watcher(browser, 'rebooted');
  const team = await startServer(sandbox.kubeconfig, ['--mode', 'team'], {
    OPERATOR_HUB_SESSION_SECRET: 'a'.repeat(32),
  });
  const page = await browser.newPage();
  await page.goto(`${team.web}/installed?q=${watching.namespace}`);
  await page.getByLabel('Token').fill(loadContext(sandbox).user.token);
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveText([/rebooted-old/]);
  killApiServer();
  for (const open of [watching.page, page]) await expect(outOfDate(open)).toBeVisible();
  await expect(watching.change).toPass({ timeout: 60_000 });
  await watching.expectCaughtUp(60_000);
  await expect(rows(page)).toHaveText([/rebooted-new/]);
  await expect(outOfDate(page)).toBeHidden();
  await page.close();
  await team.stop('SIGKILL');
});
