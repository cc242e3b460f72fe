import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { nameOf } from '../src/kube/objects.ts';
import { Csvs, InstallPlans, OperatorGroups, Subscriptions } from '../src/olm/kinds.ts';
import { isWaiting } from '../src/olm/classic/plans.ts';
import { instanceKind } from './support/cluster.ts';
import { button, dialog, rows, status, test } from './support/test.ts';

const findingOf = (page, code, namespace) =>
  page.getByRole('region', { name: new RegExp(`^${code} .*${namespace}`) });

/** From the Doctor page, through the preview, until the finding has gone. */
async function repair(page, code, namespace, title) {
  await page.goto('/doctor');
  await button(findingOf(page, code, namespace), title).click();
  await expect(dialog(page)).toContainText('Diagnose again');
  await button(dialog(page), 'Repair').click();
  await expect(dialog(page)).toBeHidden({ timeout: test.info().timeout });
  await expect(findingOf(page, code, namespace)).toBeHidden();
}

async function withInstance(cluster, name) {
  const namespace = await cluster.namespaceWithGroup();
  await cluster.install(namespace, name);
  const instance = await cluster.instance(name, namespace);
  const expectIntact = async () =>
    expect(await cluster.list(instanceKind(name), namespace)).toEqual([instance]);
  return { namespace, expectIntact };
}

const subscriptionsIn = async (cluster, namespace) =>
  JSON.stringify(await cluster.list(Subscriptions, namespace));

test('an orphaned CSV is named on the Installed list, and repaired', async ({ page, cluster }) => {
  const { namespace, expectIntact } = await withInstance(cluster, 'orphan');
  // Real OLM may give a quick successor the deleted Subscription's status, and then nothing is orphaned.
  await expect(async () => {
    await cluster.remove(Subscriptions, namespace, 'orphan');
    await page.waitForTimeout(1000);
    await cluster.subscribe(namespace, 'orphan');
    await expect
      .poll(() => subscriptionsIn(cluster, namespace), { timeout: 15_000 })
      .toContain('ResolutionFailed');
  }).toPass();
  await page.goto(`/installed?q=${namespace}`);
  await expect(rows(page).first()).toContainText('does not know it as its own');
  await repair(page, 'orphaned-csv', namespace, 'Reinstall orphan');
  await cluster.expectSucceeded(namespace, 'orphan.v1.0.0');
  await expectIntact();
});

test("a deleted CSV is repaired from the operator's page", async ({ page, cluster }) => {
  const { namespace, expectIntact } = await withInstance(cluster, 'bereft');

  await page.goto(`/installed/${namespace}/bereft`);
  // Real OLM may run the plan a second time, and so put the CSV back.
  await expect(async () => {
    await cluster.remove(Csvs, namespace, 'bereft.v1.0.0');
    await page.waitForTimeout(2000);
    expect(await cluster.list(Csvs, namespace)).toEqual([]);
  }).toPass();
  await button(findingOf(page, 'csv-missing', namespace), 'Reinstall bereft').click();
  await button(dialog(page), 'Repair').click();
  await expect(dialog(page)).toBeHidden({ timeout: test.info().timeout });
  await expect(status(page)).toHaveText('Ready');
  await expectIntact();
});

test('a plan that outlived its install is cleared, and the neighbour stays', async ({ page, cluster }) => {
  const { namespace, expectIntact } = await withInstance(cluster, 'stayer');
  // Held back at first: a resolution that is under way would give it its neighbour's Automatic approval.
  const leaver = await cluster.subscribe(namespace, 'leaver', {
    installPlanApproval: 'Manual',
    startingCSV: 'none',
  });
  await expect.poll(() => subscriptionsIn(cluster, namespace)).toContain('ResolutionFailed');
  await cluster.client.patch(Subscriptions, leaver, { spec: { startingCSV: null } });
  await expect
    .poll(async () => (await cluster.list(InstallPlans, namespace)).filter(isWaiting).length)
    .toBe(1);
  await cluster.remove(Subscriptions, namespace, 'leaver');
  await repair(page, 'stale-install-plan', namespace, 'Delete the stale plans');
  expect(
    (await cluster.list(InstallPlans, namespace)).flatMap(({ spec }) => spec.clusterServiceVersionNames),
  ).toEqual(['stayer.v1.0.0']);
  await expectIntact();
});

test('a missing OperatorGroup is made, and a second one removed', async ({ page, cluster }) => {
  const bare = await cluster.namespace();
  await cluster.subscribe(bare, 'groupless');
  const { namespace, expectIntact } = await withInstance(cluster, 'regrouped');
  await cluster.create(OperatorGroups, namespace, 'another', { spec: {} });

  await repair(page, 'no-operator-group', bare, `Create a group for ${bare}`);
  await cluster.expectSucceeded(bare, 'groupless.v1.0.0');
  expect(await cluster.client.find(Subscriptions, 'groupless', bare)).toMatchObject({
    spec: { installPlanApproval: 'Automatic' },
  });

  await repair(page, 'many-operator-groups', namespace, 'Keep only existing');
  expect((await cluster.list(OperatorGroups, namespace)).map(nameOf)).toEqual(['existing']);
  await cluster.expectSucceeded(namespace, 'regrouped.v1.0.0');
  await expectIntact();
});

test('a wrong channel is one finding that lists the neighbour, and is corrected', async ({
  page,
  cluster,
}) => {
  const { namespace, expectIntact } = await withInstance(cluster, 'bystander');
  await cluster.subscribe(namespace, 'mistyped', { channel: 'stabel' });
  await page.goto('/doctor');
  await expect(findingOf(page, '\\S+', namespace)).toHaveText([
    /has no channel stabel. It has stable.*bystander.*mistyped/,
  ]);
  await repair(page, 'channel-not-found', namespace, 'Switch to channel stable');
  await cluster.expectSucceeded(namespace, 'bystander.v1.0.0', 'mistyped.v1.0.0');
  await expectIntact();
});

test('a snapshot is saved, and opened again without the cluster', async ({ page, cluster }) => {
  const namespace = await cluster.namespace();
  await cluster.subscribe(namespace, 'groupless');
  await page.goto('/doctor');
  const [saved] = await Promise.all([page.waitForEvent('download'), button(page, 'Save a snapshot').click()]);
  const text = readFileSync(await saved.path(), 'utf8');
  await cluster.remove(Subscriptions, namespace, 'groupless');
  await expect(findingOf(page, 'no-operator-group', namespace)).toBeHidden();

  const open = (name, buffer) =>
    page.locator('input[type=file]').setInputFiles({ name, mimeType: 'application/json', buffer });
  await open('cut.json', Buffer.from(text.slice(0, 2000)));
  await expect(page.getByRole('alert')).toContainText('cut.json cannot be read: it is truncated');
  await open('powershell.json', Buffer.from(`\ufeff${text}`, 'utf16le'));
  await expect(findingOf(page, 'no-operator-group', namespace)).toContainText('has no OperatorGroup');
  await expect(page.getByRole('button', { name: /Create a group/ })).toBeHidden();
});
