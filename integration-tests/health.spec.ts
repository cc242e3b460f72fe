import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InstallPlans, OperatorGroups } from '../src/olm/kinds.ts';
import { isWaiting } from '../src/olm/classic/plans.ts';
import { ClusterExtensions } from '../src/olm/v1/types.ts';
import { invent } from '../src/sandbox/catalog/invent.ts';
import { startHub } from '../tests/support/hub.ts';
import { expectAccessibleEverywhere } from './support/accessible.ts';
import { test as base, button, expect, packagePath, rows, tiles } from './support/test.ts';

const channels = { stable: ['1.0.0', '1.1.0'] };

function changesSelector([csv], version) {
  const [{ spec }] = csv.spec.install.spec.deployments;
  spec.selector.matchLabels = spec.template.metadata.labels = { version };
}

const OPERATORS = [
  { name: 'lagging', channels },
  { name: 'breaking', channels, edit: changesSelector },
  { name: 'dated', annotations: { 'olm.properties': '[{"type":"olm.maxOpenShiftVersion","value":"4.20"}]' } },
  ...['serving', 'stranger', 'extending'].map((name) => ({ name })),
];

/** Every page must tell the same of an operator, whichever OLM runs it. So these tests have a sandbox with both. */
const test = base.extend({
  hubUnderTest: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires the pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), 'hub-catalog-'));
      const documents = OPERATORS.flatMap((operator) => invent(operator));
      writeFileSync(join(folder, 'all.json'), documents.map((value) => JSON.stringify(value)).join('\n'));
      const started = await startHub(['sandbox', '--v1', '--catalog', folder]);
      const { url, origin, kubeconfig } = started;
      process.env.HUB_UNDER_TEST = JSON.stringify({ url, origin, kubeconfig });
      await use(started);
      await started.stop();
      rmSync(folder, { recursive: true });
    },
    { scope: 'worker', auto: true },
  ],
});

/** Approves the first plan, so that version 1.0.0 runs. Returns the plan of the upgrade. */
async function installOlder(cluster, namespace, name) {
  await cluster.subscribe(namespace, name, { installPlanApproval: 'Manual', startingCSV: `${name}.v1.0.0` });
  async function planOf(version) {
    const find = async () =>
      (await cluster.list(InstallPlans, namespace)).find(
        (plan) => isWaiting(plan) && plan.spec.clusterServiceVersionNames.includes(`${name}.v${version}`),
      );
    await expect.poll(find).toBeTruthy();
    return find();
  }
  await cluster.client.patch(InstallPlans, await planOf('1.0.0'), { spec: { approved: true } });
  await cluster.expectSucceeded(namespace, `${name}.v1.0.0`);
  return planOf('1.1.0');
}

async function scopeTo(page, namespace) {
  await page.getByRole('combobox', { name: 'Scope' }).fill(namespace);
  await page.keyboard.press('Enter');
}

const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name }).first().click();

test("a tile and the package's page tell which version runs, and when it fails", async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespaceWithGroup();
  await installOlder(cluster, namespace, 'lagging');
  await page.goto('/catalog?q=lagging');
  await expect(tiles(page)).toHaveText([/1\.1\.0.*1\.0\.0 installed$/]);

  await cluster.create(OperatorGroups, namespace, 'second', { spec: {} });
  await expect(tiles(page)).toHaveText([/Failed$/]);
  await expectAccessibleEverywhere(page);
  await page.goto(packagePath('lagging'));
  await expect(page.getByRole('definition').filter({ hasText: namespace })).toContainText('Failed');
  await page.goto('/installed?q=lagging');
  await expect(rows(page)).toHaveText([/Failed/]);
});

test('a namespace shows the operators that serve it from elsewhere', async ({ page, cluster, serveAs }) => {
  const team = await cluster.namespace();
  const home = await cluster.namespaceWithGroup({ targetNamespaces: [team] });
  await cluster.install(home, 'serving');
  await cluster.install(await cluster.namespaceWithGroup(), 'stranger');
  async function expectServed(row) {
    await expect(tiles(page).filter({ hasText: /Installed$/ })).toHaveText([/^Serving/]);
    await expect(page.getByRole('checkbox', { name: /^Installed.*\b1\b/ })).toBeVisible();
    await goTo(page, 'Installed');
    await expect(rows(page)).toHaveText([row]);
  }

  await page.goto('/catalog');
  await scopeTo(page, team);
  await expectServed(new RegExp(`Serving.*${home}.*Ready`));

  await serveAs(await cluster.userToken('admin', team), team);
  await expectServed(new RegExp(`Serving.*${home}.*Unknown.*Succeeded`));
  await page.getByRole('link', { name: 'Serving' }).click();
  await expect(page.getByRole('link', { name: 'Create Serving' })).toBeVisible();

  await serveAs(await cluster.userToken('admin', team, home), team);
  await scopeTo(page, team);
  await expectServed(new RegExp(`Serving.*${home}.*Ready`));
});

test("an extension's APIs are among those provided, and its tile follows its health", async ({
  page,
  cluster,
}) => {
  const namespace = await cluster.namespace();
  const source = { sourceType: 'Catalog', catalog: { packageName: 'extending' } };
  const extension = await cluster.create(ClusterExtensions, undefined, 'extending', {
    spec: { namespace, source },
  });
  await page.goto('/apis');
  await page.getByRole('link', { name: 'Create Extending' }).click();
  await expect(button(page, 'Create')).toBeVisible();

  await page.goto('/catalog?q=extending');
  await expect(tiles(page)).toHaveText([/Installed$/]);
  await cluster.client.patch(ClusterExtensions, extension, {
    spec: { source: { catalog: { version: '9.9.9' } } },
  });
  await expect(tiles(page)).toHaveText([/Needs attention$/]);
  await cluster.client.delete(ClusterExtensions, extension);
  await expect(tiles(page)).not.toContainText('Needs attention');
});

test('the Cluster upgrade tab follows the cluster', async ({ page, cluster }) => {
  await page.goto('/doctor?tab=upgrade&to=4.21');
  await expect(page.getByText('No operator declares anything against')).toBeVisible();
  await cluster.install(await cluster.namespaceWithGroup(), 'dated');
  await expect(page.getByRole('tabpanel')).toContainText('dated.v1.0.0 supports OpenShift only up to 4.20');
});

test("a plan's page tells of the operator that failed after it", async ({ page, cluster }) => {
  const namespace = await cluster.namespaceWithGroup();
  const plan = await installOlder(cluster, namespace, 'breaking');
  await page.goto(`/plans/${namespace}/${plan.metadata.name}`);
  await cluster.client.patch(InstallPlans, plan, { spec: { approved: true } });
  await expect(page.getByRole('heading', { name: 'Complete' })).toBeVisible();
  await expect(page.getByRole('table', { name: 'Its operators now' })).toContainText(
    /Breaking.*Failed.*spec.selector/,
  );
  await expectAccessibleEverywhere(page);
});
