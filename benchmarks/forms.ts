import type { Browser } from '@playwright/test';
import { keyOf } from '../src/kube/objects.ts';
import { connect } from '../src/kubeconfig/connect.ts';
import { csvsQuery } from '../src/olm/classic/operators.ts';
import { runHub, startHub } from '../tests/support/hub.ts';
import { hasShared, realCatalogFolder } from '../tests/support/shared.ts';
import { print, timed } from './figures.ts';
import { measureKeystrokes, measurePage } from './pages.ts';

const NAMESPACE = 'bench';
// The most descriptors in one bundle, and the most fields side by side in one form.
const LARGEST = [
  ['stackgres-community', 'sgshardedclusters.stackgres.io'],
  ['ember-csi-community-operator', 'embercsis.ember-csi.io'],
] as const;

export async function benchForms(browser: Browser): Promise<void> {
  if (!hasShared) return;
  console.log("\nThe real catalog's largest forms");
  const hub = await startHub(['sandbox', '--catalog', realCatalogFolder()]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    await page.goto(hub.url);
    for (const [name, api] of LARGEST) {
      const namespace = `${NAMESPACE}-${name}`;
      const { code, stderr } = await runHub([
        'install',
        name,
        '-n',
        namespace,
        '--yes',
        '--kubeconfig',
        hub.kubeconfig,
      ]);
      if (code !== 0) throw new Error(stderr);
      const [csv] = await (await connect(hub)).client.list(csvsQuery(namespace));
      const url = `${hub.origin}/instances/${api}/new?csv=${csv ? keyOf(csv) : ''}`;
      const searchBox = 'input[name="metadata.name"]';
      print(`${api} opens`, await measurePage(page, () => url, searchBox), 'ms', 1000);
      const keys = await measureKeystrokes(
        page,
        { searchBox: 'input[name^="spec."][type=text] >> nth=0' },
        100,
      );
      print('  A keystroke, median', keys.median, 'ms', 50);
      print('  A keystroke, slowest', keys.slowest, 'ms', 50);
      const toYamlEditor = async () => {
        await page.getByRole('button', { name: 'YAML' }).click();
        await page.locator('.cm-line').first().waitFor();
      };
      print('  The switch to YAML', await timed(toYamlEditor), 'ms');
    }
  } finally {
    await page.close();
    await hub.stop();
  }
}
