import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { chromiumPath } from '../scripts/chromium.js';
import '../src/text/english.ts';
import { startHub, type Hub } from '../tests/support/hub.ts';
import { hasShared, realCatalogFolder } from '../tests/support/shared.ts';
import { benchActions } from './actions.ts';
import { benchDoctor } from './doctor.ts';
import { print, residentMegabytes } from './figures.ts';
import { benchForms } from './forms.ts';
import { writeGeneratedCatalog } from './generatedCatalog.ts';
import { benchPlugin, measureColdStart } from './hosts.ts';
import {
  measureIdleTraffic,
  measureKeystrokes,
  measureLoad,
  measurePage,
  measureScrolling,
  openWithEmptyCache,
  type CatalogUnderTest,
} from './pages.ts';
import { measureProxy } from './proxy.ts';
import { benchScale } from './scale.ts';

const { values: options } = parseArgs({
  options: {
    catalog: { type: 'string' },
    kubeconfig: { type: 'string' },
    console: { type: 'string' },
    // The largest bundle of the real catalog.
    package: { type: 'string', default: 'sn-operator' },
    // doctor, catalog, forms or scale; by default all.
    only: { type: 'string' },
    seed: { type: 'string', default: String(Date.now() % 1e6) },
  },
});

type Targets = Partial<Record<'firstTile' | 'kilobytes' | 'keystroke' | 'ready' | 'memory' | 'idle', number>>;

const REAL_TARGETS = { firstTile: 500, kilobytes: 595, keystroke: 50, ready: 30_000, memory: 1000, idle: 20 };
const SLOW_LINK = { megabits: 20, latencyMs: 40 };

const browser = await chromium.launch({ executablePath: chromiumPath() });

const ourCatalog = ({ url }: Hub): CatalogUnderTest => ({
  url,
  tile: '.oh-tile',
  searchBox: 'input[type=search]',
});

async function benchCatalogPage(catalog: CatalogUnderTest, targets: Targets, quietMs = 250) {
  const load = await measureLoad(browser, catalog);
  const slowLoad = await measureLoad(browser, catalog, SLOW_LINK);
  const { page, devtools, traffic } = await openWithEmptyCache(browser, catalog);
  const idle = targets.idle === undefined ? undefined : await measureIdleTraffic(page, traffic);
  await devtools.send('HeapProfiler.collectGarbage');
  const heap = (await devtools.send('Runtime.getHeapUsage')).usedSize / 1e6;
  const keys = await measureKeystrokes(page, catalog, quietMs);
  await page.context().close();
  const figures: [name: string, value: number, unit: string, target?: number][] = [
    ['First tile, empty browser cache', load.firstTileMs, 'ms', targets.firstTile],
    ['The same at 20 Mbit/s and 40 ms', slowLoad.firstTileMs, 'ms'],
    ['Bytes for the first screen', load.kilobytes, 'kB', targets.kilobytes],
    ['Keystroke to results, median', keys.median, 'ms', targets.keystroke],
    ['Keystroke to results, slowest', keys.slowest, 'ms', targets.keystroke],
    ['Script heap', heap, 'MB'],
  ];
  if (idle !== undefined) figures.push(['Traffic of the idle page, in a minute', idle, 'kB', targets.idle]);
  for (const figure of figures) print(...figure);
  return figures;
}

async function benchOtherPages(hub: Hub): Promise<void> {
  const { page } = await openWithEmptyCache(browser, ourCatalog(hub));
  const scrolling = await measureScrolling(page);
  print('Frame time while scrolling, 95th percentile', scrolling, 'ms');
  const paths = await page
    .locator('.oh-tile')
    .evaluateAll((tiles) => tiles.map((tile) => tile.getAttribute('href') ?? ''));
  const load = (path: () => string, ready: string) => measurePage(page, () => hub.origin + path(), ready);
  print("A package's page, loaded by URL", await load(() => paths.shift() ?? '', '.oh-description'), 'ms');
  print(
    'Its install form, checks finished',
    await load(() => `${paths.shift() ?? ''}/install`, 'button[type=submit]:enabled, [role=alert]'),
    'ms',
  );
  print('The Sources page, with its counts', await load(() => '/sources', 'tbody a'), 'ms');
  await page.context().close();
}

async function benchSandbox(
  title: string,
  folder: string,
  targets: Targets,
  packageName?: string,
): Promise<void> {
  console.log(`\n${title}`);
  const started = performance.now();
  const hub = await startHub(['sandbox', '--catalog', folder]);
  try {
    print('Sandbox ready', performance.now() - started, 'ms', targets.ready);
    print("Node's peak memory", residentMegabytes(hub.pid, 'VmHWM'), 'MB', targets.memory);
    await benchCluster(hub.kubeconfig, targets);
    if (packageName) await benchActions(browser, hub, packageName);
  } finally {
    await hub.stop();
  }
}

async function benchCluster(kubeconfig: string, targets: Targets) {
  const started = performance.now();
  const hub = await startHub(['--kubeconfig', kubeconfig]);
  try {
    print('operator-hub started, catalog summary built', performance.now() - started, 'ms');
    print(
      'The very first tile, from a server with no summary',
      await measureColdStart(browser, kubeconfig),
      'ms',
    );
    const figures = await benchCatalogPage(ourCatalog(hub), targets);
    await benchOtherPages(hub);
    print('Added by the proxy, median', await measureProxy(hub, kubeconfig), 'ms', 2);
    return figures;
  } finally {
    await hub.stop();
  }
}

async function compareWithConsole(kubeconfig: string, consoleUrl: string | undefined): Promise<void> {
  console.log('\nThe given cluster');
  const ours = await benchCluster(kubeconfig, REAL_TARGETS);
  if (!consoleUrl) return;
  console.log("\nThe console's own catalog");
  const url = `${consoleUrl.replace(/\/$/, '')}/catalog/ns/default?catalogType=operator`;
  const theirs = await benchCatalogPage(
    { url, tile: '.catalog-tile-pf', searchBox: '[data-test=search-catalog] input' },
    { idle: REAL_TARGETS.idle },
    1500,
  );
  console.log("\nThe console's figure over ours");
  theirs.forEach(([name, value], index) => print(name, value / (ours[index]?.[1] ?? NaN), 'x'));
  await benchPlugin(browser, consoleUrl);
}

async function benchSandboxes(): Promise<void> {
  const real = options.catalog ?? (hasShared ? realCatalogFolder() : undefined);
  if (real) await benchSandbox('The real catalog', real, REAL_TARGETS, options.package);
  for (const [packages, targets] of [
    [40, {}],
    [8000, { keystroke: 100 }],
  ] as const) {
    const folder = mkdtempSync(join(tmpdir(), 'hub-bench-'));
    try {
      const [first] = await writeGeneratedCatalog(folder, packages, Number(options.seed));
      await benchSandbox(`${packages} packages from seed ${options.seed}`, folder, targets, first);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}

console.log(
  `${cpus().length} cores (${cpus()[0]?.model ?? ''}), Node ${process.version}, Chromium ${browser.version()}`,
);
try {
  const seed = Number(options.seed);
  const parts = {
    doctor: () => benchDoctor(seed),
    catalog: benchSandboxes,
    forms: () => benchForms(browser),
    scale: () => benchScale(browser, seed),
  };
  if (options.kubeconfig) await compareWithConsole(options.kubeconfig, options.console);
  else for (const [name, bench] of Object.entries(parts)) if (name === (options.only ?? name)) await bench();
} finally {
  await browser.close();
}
process.exit();
