import type { Browser } from '@playwright/test';
import { expectOk } from '../src/kube/transport.ts';
import { loadContext } from '../src/kubeconfig/load.ts';
import { AUTH_PATHS } from '../src/server/protocol.ts';
import { startServer } from '../tests/support/hub.ts';
import { median, print, repeat, timed } from './figures.ts';

const TILE = '.oh-tile';

/** A team server reads no catalog before its first user asks. */
export async function measureColdStart(browser: Browser, kubeconfig: string): Promise<number> {
  const { token } = loadContext({ kubeconfig }).user;
  if (!token) return NaN;
  const server = await startServer(kubeconfig, ['--mode', 'team'], SESSION);
  const page = await browser.newPage();
  try {
    const [name = '', value = ''] = (await logIn(server.web, token)).split(/=(.*)/);
    await page
      .context()
      .addCookies([{ name, value, domain: new URL(server.web).hostname, path: '/', secure: true }]);
    return await timed(async () => {
      await page.goto(`${server.web}/catalog`, { waitUntil: 'commit' });
      await page.waitForFunction((selector) => document.querySelector(selector), TILE);
    });
  } finally {
    await page.close();
    await server.stop();
  }
}

export const SESSION = { OPERATOR_HUB_SESSION_SECRET: 'only-for-the-benchmark-and-long-enough' };

export async function logIn(origin: string, token: string): Promise<string> {
  const response = await expectOk(
    fetch(origin + AUTH_PATHS.token, {
      method: 'POST',
      headers: { origin, 'content-type': 'application/json' },
      body: JSON.stringify({ token }),
    }),
  );
  return response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .filter((cookie) => !cookie?.endsWith('='))
    .join('; ');
}

/** Both catalogs inside the console, each from a click in its navigation on a page that has finished loading. */
export async function benchPlugin(browser: Browser, consoleUrl: string): Promise<void> {
  async function fromClick(link: string, tile: string): Promise<number> {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(`${consoleUrl.replace(/\/$/, '')}/k8s/ns/default/configmaps`);
    await page.locator(link).waitFor({ state: 'attached' });
    await page.waitForTimeout(3000);
    const ms = await page.evaluate<number>(`new Promise((resolve) => {
      const started = performance.now();
      document.querySelector(${JSON.stringify(link)}).click();
      requestAnimationFrame(function look() {
        if (document.querySelector(${JSON.stringify(tile)})) setTimeout(() => resolve(performance.now() - started));
        else requestAnimationFrame(look);
      });
    })`);
    await page.close();
    return ms;
  }
  console.log('\nInside the console, from a click in its navigation');
  const ours = median(await repeat(5, () => fromClick('nav a[href*="/operator-hub/catalog"]', TILE)));
  const theirs = median(await repeat(5, () => fromClick('nav a[href^="/catalog"]', '.catalog-tile-pf')));
  print('The plugin', ours, 'ms', Math.round(theirs / 2));
  print("The console's own catalog", theirs, 'ms');
}
