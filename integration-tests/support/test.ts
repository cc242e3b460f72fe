import { writeFileSync } from 'node:fs';
import { test as base, expect, type Page } from '@playwright/test';
import { connect } from '../../src/kubeconfig/connect.ts';
import { loadContext } from '../../src/kubeconfig/load.ts';
import '../../src/text/english.ts';
import { startHub } from '../../tests/support/hub.ts';
import { CATALOG_FOLDER } from './catalog.ts';
import { CATALOG, CATALOG_NAMESPACE, Cluster } from './cluster.ts';

export { expect };

export const hub = () => JSON.parse(process.env.HUB_UNDER_TEST);

/** With no GPU, drawing a spinner takes CPU time from the servers that the page waits for. */
function stillSpinners() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('[class*=-c-spinner] { animation: none !important }');
  document.adoptedStyleSheets.push(sheet);
}

export const test = base.extend({
  /** The tests write to a cluster, so each worker has a sandbox of its own unless this one setting names another. */
  hubUnderTest: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
    async ({}, use) => {
      const named = process.env.OPERATOR_HUB_TEST_KUBECONFIG;
      const started = await startHub(
        named ? ['--kubeconfig', named] : ['sandbox', '--catalog', CATALOG_FOLDER],
      );
      const { url, origin, kubeconfig } = started;
      process.env.HUB_UNDER_TEST = JSON.stringify({ url, origin, kubeconfig: named ?? kubeconfig });
      await use(started);
      await started.stop();
    },
    { scope: 'worker', auto: true },
  ],

  // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
  async baseURL({}, use) {
    await use(hub().origin);
  },

  /** Logged in. A script error or a breach of the Content-Security-Policy fails the test. */
  async page({ page }, use) {
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on(
      'console',
      (message) =>
        message.text().includes('Content Security Policy') &&
        !page.url().includes('/api/') &&
        problems.push(message.text()),
    );
    await page.context().addInitScript(stillSpinners);
    await page.request.get(hub().url);
    await use(page);
    expect(problems).toEqual([]);
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
  async cluster({}, use) {
    const cluster = new Cluster((await connect(hub())).client);
    await use(cluster);
    await cluster.cleanUp();
  },

  /** Opens the page on a second operator-hub, whose kubeconfig holds this token. */
  async serveAs({ page }, use, testInfo) {
    const started = [];
    await use(async (token, namespace) => {
      const { cluster } = loadContext(hub());
      const file = testInfo.outputPath('kubeconfig');
      const config = {
        'current-context': 'user',
        clusters: [{ name: 'cluster', cluster }],
        users: [{ name: 'user', user: { token } }],
        contexts: [{ name: 'user', context: { cluster: 'cluster', user: 'user', namespace } }],
      };
      writeFileSync(file, JSON.stringify(config));
      const second = await startHub(['--kubeconfig', file]);
      started.push(second);
      await page.goto(second.url);
      return second;
    });
    await Promise.all(started.map((second) => second.stop()));
  },
});

export const packagePath = (name) => `/catalog/${CATALOG_NAMESPACE}/${CATALOG}/${name}`;

export const installButton = (page: Page) => page.getByRole('button', { name: 'Install', exact: true });

export const namespaceField = (page: Page) => page.getByRole('combobox', { name: 'Namespace', exact: true });

export const status = (page: Page) => page.getByRole('status').getByRole('heading');

export const tiles = (page: Page) => page.getByRole('list', { name: 'Operators' }).getByRole('link');

export const rows = (page: Page) =>
  page.getByRole('table', { name: 'Installed operators' }).locator('tbody tr');

export async function fillInstallForm(page: Page, name, { mode, namespace, watched = [], origin = '' }) {
  await page.goto(`${origin}${packagePath(name)}/install`);
  await page.getByRole('radio', { name: mode }).check();
  await namespaceField(page).fill(namespace);
  await namespaceField(page).press('Enter');
  for (const target of watched) {
    await page.getByRole('combobox', { name: /^Watched/ }).fill(target);
    await page.keyboard.press('Enter');
  }
}

export const dialog = (page) => page.getByRole('dialog');
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
