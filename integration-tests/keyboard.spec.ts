import { expect } from '@playwright/test';
import { Csvs, OperatorGroups } from '../src/olm/kinds.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { button, dialog, installButton, namespaceField, status, test } from './support/test.ts';

/** Tabs forward until the focus is there, as it must get within a page's worth of stops. */
async function tabTo(page, target) {
  await expect(target).toBeEnabled();
  for (
    let stop = 0;
    stop < 60 && !(await target.evaluate((element) => element === document.activeElement));
    stop++
  )
    await page.keyboard.press('Tab');
  await expect(target).toBeFocused();
}

async function activate(page, target) {
  await tabTo(page, target);
  await page.keyboard.press('Enter');
}

test('an operator is found, installed and uninstalled by keyboard alone, at 768 px', async ({
  page,
  cluster,
}) => {
  const namespace = cluster.newName();
  await page.setViewportSize({ width: 768, height: 900 });
  await page.goto('/catalog');
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.keyboard.type('keyed');
  await activate(page, page.locator('.oh-tile[title=keyed]'));
  await activate(page, page.getByRole('link', { name: 'Install', exact: true }));
  await tabTo(page, page.getByRole('radio', { name: 'All namespaces' }));
  await page.keyboard.press('ArrowDown');
  await tabTo(page, namespaceField(page));
  await page.keyboard.type(namespace);
  await activate(page, installButton(page));
  await expect(status(page)).toHaveText('Ready');
  expect(await cluster.list(OperatorGroups, namespace)).toMatchObject([
    { spec: { targetNamespaces: [namespace] } },
  ]);

  await activate(page, button(page, 'Uninstall'));
  await expect(button(dialog(page), 'Uninstall')).toBeEnabled();
  await expectAccessibleEverywhere(page);
  await activate(page, button(dialog(page), 'Uninstall'));
  await expect(page).toHaveURL('/installed');
  expect(await cluster.list(Csvs, namespace)).toEqual([]);
});
