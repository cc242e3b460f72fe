import { expectAccessible } from './support/accessible.ts';
import { expect, packagePath, rows, test, tiles } from './support/test.ts';

for (const colorScheme of ['light', 'dark']) {
  test(`no page has an axe violation or overflows at 768 px, in ${colorScheme}`, async ({
    page,
    cluster,
  }) => {
    const namespace = await cluster.namespaceWithGroup();
    await cluster.subscribe(namespace, 'acorn', { installPlanApproval: 'Manual' });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width: 768, height: 900 });
    for (const [path, ready] of [
      ['/catalog', tiles(page).first()],
      [packagePath('acorn'), page.getByText('Getting started')],
      [`${packagePath('acorn')}?tab=channels`, page.getByRole('table')],
      // The Subscription above will provide the same API, which is a stop.
      [`${packagePath('acorn')}/install`, page.getByLabel('I understand').first()],
      [`/installed/${namespace}/acorn`, page.getByRole('button', { name: 'Approve' })],
      [`/installed/${namespace}/acorn?tab=settings`, page.getByLabel('Channel', { exact: true })],
      ['/plans', page.getByRole('table').first()],
      [`/ownership/${namespace}`, page.getByRole('table').first()],
      ['/installed', rows(page).first()],
      ['/sources', page.getByRole('table')],
      ['/doctor', page.getByText('Evidence').first()],
      ['/doctor?tab=olm', page.getByRole('table')],
    ]) {
      await page.goto(path);
      await expect(ready).toBeEnabled();
      await expectAccessible(page);
    }
  });
}
