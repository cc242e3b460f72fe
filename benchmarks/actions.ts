import { gzipSync } from 'node:zlib';
import type { Browser } from '@playwright/test';
import { dump } from 'js-yaml';
import type { KubeClient } from '../src/kube/client.ts';
import { ConfigMaps } from '../src/kube/kinds.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { InstallPlans } from '../src/olm/kinds.ts';
import { decodeBundle } from '../src/review/bundle.ts';
import { runHub, type Hub } from '../tests/support/hub.ts';
import { print, timed } from './figures.ts';
import { measurePage } from './pages.ts';

const NAMESPACE = 'bench';

/** The sandbox packs JSON, but real bundles hold YAML, which is much slower to read. Returns its size. */
async function repackAsYaml(client: KubeClient): Promise<number> {
  let bytes = 0;
  for (const configMap of await client.list({ kind: ConfigMaps, labelSelector: 'olm.managed' })) {
    const texts = (await decodeBundle(configMap)).map((manifest) => dump(manifest, { lineWidth: -1 }));
    bytes += texts.join('').length;
    const binaryData = Object.fromEntries(
      texts.map((text, index) => [`${index}.yaml`, btoa(gzipSync(text, { level: 9 }).toString('base64'))]),
    );
    await client.replace(ConfigMaps, { ...configMap, binaryData });
  }
  return bytes;
}

/** Takes one package through review, approval, reinstall and uninstall, in a sandbox. */
export async function benchActions(browser: Browser, sandbox: Hub, packageName: string): Promise<void> {
  const { client } = await connect(sandbox);
  const cli = async (command: string, ...args: string[]) => {
    const { code, stderr } = await runHub([
      command,
      packageName,
      '-n',
      NAMESPACE,
      '--kubeconfig',
      sandbox.kubeconfig,
      ...args,
    ]);
    if (code !== 0) throw new Error(stderr);
  };
  print(`install ${packageName} --dry-run`, await timed(() => cli('install', '--dry-run')), 'ms');
  for (const step of ['namespace', 'operator-group', 'subscription'])
    await cli('install', '--yes', '--step', step);

  const page = await browser.newPage();
  const approve = page.getByRole('button', { name: 'Approve' });
  await page.goto(sandbox.url);
  await page.goto(`${sandbox.origin}/installed/${NAMESPACE}/${packageName}`);
  await approve.waitFor();
  const megabytes = ((await repackAsYaml(client)) / 1e6).toFixed(1);
  const [plan] = await client.list({ kind: InstallPlans, namespace: NAMESPACE });
  const load = (path: string, ready: string) => measurePage(page, () => sandbox.origin + path, ready);
  print(
    `Its plan's review, ${megabytes} MB of YAML`,
    await load(`/plans/${NAMESPACE}/${plan?.metadata.name ?? ''}`, '[aria-label="Plan review"]'),
    'ms',
    1000,
  );

  print('approve, until Ready', await timed(() => cli('approve', '--yes')), 'ms');
  print('The Installed page', await load('/installed', 'tbody tr'), 'ms');
  print("The operator's page", await load(`/installed/${NAMESPACE}/${packageName}`, '.oh-check'), 'ms');
  print('The ownership page', await load(`/ownership/${NAMESPACE}`, '.oh-graph'), 'ms');
  print('The Doctor page', await load('/doctor', '[role=tabpanel] h2'), 'ms');
  print('The Approvals page', await load('/plans', 'main h2'), 'ms');
  print('The Provided APIs page', await load('/apis', 'tbody tr'), 'ms');
  print(
    'Its Instances tab',
    await load(`/installed/${NAMESPACE}/${packageName}?tab=instances`, '.oh-cards'),
    'ms',
  );
  await page.close();
  for (const command of ['doctor', 'snapshot'])
    print(command, await timed(() => runHub([command, '--kubeconfig', sandbox.kubeconfig])), 'ms');
  print('export', await timed(() => cli('export')), 'ms');
  print('reinstall, until Ready', await timed(() => cli('reinstall', '--yes')), 'ms');
  print('uninstall', await timed(() => cli('uninstall', '--yes')), 'ms');
}
