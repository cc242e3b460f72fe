import { startHub } from '../tests/support/hub.ts';
import { hasShared, realCatalogFolder, realPackageManifests } from '../tests/support/shared.ts';
import { isSwept } from '../tests/support/sweep.ts';
import { expect, installButton, status, test, tiles } from './support/test.ts';

test.describe('the real catalog', () => {
  test.skip(!hasShared, '../shared is absent');
  test.describe.configure({ timeout: 400_000 });

  let sandbox;
  test.beforeAll(async () => (sandbox = await startHub(['sandbox', '--catalog', realCatalogFolder()])));
  test.afterAll(() => sandbox?.stop());
  test.beforeEach(({ page }) => page.goto(sandbox.url));

  test('an admin finds an operator among them all, installs it, and sees it turn ready', async ({ page }) => {
    await page.getByRole('searchbox').fill('strimzy');
    await tiles(page).first().click();
    await page.getByRole('link', { name: 'Install', exact: true }).click();
    await installButton(page).click();
    // It may read every Secret, so a person is asked.
    await page.getByRole('button', { name: 'Approve', exact: true }).click({ timeout: 60_000 });
    // Its ten large CRDs keep a busy API server at work for long.
    await expect(status(page)).toHaveText('Ready', { timeout: 90_000 });
    await expect(page.getByRole('region', { name: 'CRDs and APIs' })).toContainText(
      'kafkas.kafka.strimzi.io',
    );
  });

  test('every package opens, with each of its tabs and its install form', async ({ page }) => {
    await expect(tiles(page).first()).toBeVisible();
    const names = realPackageManifests()
      .map(({ metadata }) => metadata.name)
      .filter(isSwept);
    expect(names.length).toBeGreaterThan(20);
    // Driven from inside the page: thousands of round trips would take minutes.
    const failures = await page.evaluate(async (names) => {
      const shown = async (selector) => {
        for (
          const started = Date.now();
          Date.now() - started < 10_000;
          await new Promise((resolve) => setTimeout(resolve))
        ) {
          if (document.querySelector('.pf-v6-c-empty-state')) return false;
          if (document.querySelector(selector)) return true;
        }
        return false;
      };
      const failed = [];
      for (const name of names) {
        const path = `/catalog/olm/demo/${name}`;
        history.pushState({ key: name }, '', path);
        dispatchEvent(new PopStateEvent('popstate'));
        let opened = await shown(`a[href="${path}/install"]`);
        for (const tab of [...document.querySelectorAll('[role=tab]')].slice(1)) {
          tab.click();
          opened &&= await shown(`[id="${tab.id}"][aria-selected=true]`);
        }
        document.querySelector(`a[href="${path}/install"]`)?.click();
        if (!opened || !(await shown('button[type=submit]'))) failed.push(name);
      }
      return failed;
    }, names);
    expect(failures).toEqual([]);
  });
});
