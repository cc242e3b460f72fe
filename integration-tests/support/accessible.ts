import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** No axe violation, and nothing that scrolls sideways. */
export async function expectAccessible(page) {
  const path = page.url();
  // Every rule runs. This spares the report of what passed, and a second tab that only frames would need.
  const axe = new AxeBuilder({ page }).options({ resultTypes: ['violations'] }).setLegacyMode();
  const { violations } = await axe.analyze();
  expect
    .soft(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      path,
    )
    .toEqual([]);
  expect
    .soft(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth), path)
    .toBe(0);
}

/** As `expectAccessible`, at 768 px in both themes. */
export async function expectAccessibleEverywhere(page) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 768, height: 900 });
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.waitForTimeout(300);
    await expectAccessible(page);
  }
  await page.setViewportSize(size);
}
