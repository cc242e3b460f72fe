import type { Browser, Page } from '@playwright/test';
import { median, repeat, timed } from './figures.ts';

/** A catalog page, ours or the console's, and how to find its parts. */
export interface CatalogUnderTest {
  url: string;
  tile: string;
  searchBox: string;
}

export interface Link {
  megabits: number;
  latencyMs: number;
}

const LOADS = 5;
const SETTLE_MS = 2500;
// Typed a letter at a time: a common word, a typo, and two words.
const QUERIES = ['postgres', 'promethues', 'cloud storage'];

export async function openWithEmptyCache(browser: Browser, { url, tile }: CatalogUnderTest, link?: Link) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
  const page = await context.newPage();
  const devtools = await context.newCDPSession(page);
  const traffic = { bytes: 0 };
  devtools.on('Network.loadingFinished', ({ encodedDataLength }) => (traffic.bytes += encodedDataLength));
  devtools.on(
    'Network.webSocketFrameReceived',
    ({ response }) => (traffic.bytes += response.payloadData.length),
  );
  await devtools.send('Network.enable');
  if (link) {
    const throughput = (link.megabits * 1e6) / 8;
    const conditions = {
      offline: false,
      latency: link.latencyMs,
      downloadThroughput: throughput,
      uploadThroughput: throughput,
    };
    await devtools.send('Network.emulateNetworkConditions', conditions);
  }
  // A frame callback runs before that frame's paint, and a task queued from it runs after.
  await page.addInitScript(`window.firstTile = new Promise((resolve) => requestAnimationFrame(function look() {
    if (document.querySelector(${JSON.stringify(tile)})) setTimeout(() => resolve(performance.now()));
    else requestAnimationFrame(look);
  }))`);
  await page.goto(url, { waitUntil: 'commit' });
  const firstTileMs = await page.evaluate<number>('window.firstTile');
  await page.waitForTimeout(SETTLE_MS);
  return { page, devtools, traffic, firstTileMs };
}

export async function measureLoad(browser: Browser, catalog: CatalogUnderTest, link?: Link) {
  const loads = await repeat(LOADS, async () => {
    const { page, traffic, firstTileMs } = await openWithEmptyCache(browser, catalog, link);
    await page.context().close();
    return { firstTileMs, bytes: traffic.bytes };
  });
  return {
    firstTileMs: median(loads.map((load) => load.firstTileMs)),
    kilobytes: median(loads.map((load) => load.bytes)) / 1000,
  };
}

/** From each key's own timestamp to the paint after the last change that it made to the page. */
export async function measureKeystrokes(
  page: Page,
  { searchBox }: Pick<CatalogUnderTest, 'searchBox'>,
  quietMs: number,
) {
  await page.evaluate(`{
    window.keys = [];
    addEventListener("keydown", ({ key, timeStamp }) => keys.push(key.length === 1 ? { pressed: timeStamp } : {}), true);
    // Icons come after the results, and the console's own load without a change to its page.
    const isIcon = ({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes].some((node) => node.matches?.('.oh-icon'));
    new MutationObserver((changes) => {
      if (changes.every(isIcon)) return;
      const key = keys.at(-1);
      requestAnimationFrame(() => setTimeout(() => key && (key.painted = performance.now())));
    }).observe(document.querySelector('main') ?? document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ['value'] });
  }`);
  for (const query of QUERIES) {
    await page.locator(searchBox).pressSequentially(query, { delay: quietMs });
    await page.evaluate('keys.push({})');
    await page.locator(searchBox).clear();
    await page.waitForTimeout(quietMs);
  }
  const times = await page.evaluate<number[]>(
    'keys.filter((key) => key.pressed && key.painted).map((key) => key.painted - key.pressed)',
  );
  return { median: median(times), slowest: Math.max(...times) };
}

/** The 95th percentile of the time between frames, scrolling 60 px a frame. */
export function measureScrolling(page: Page): Promise<number> {
  return page.evaluate<number>(`(async () => {
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 200; ) {
      document.querySelector('main').scrollBy(0, 60);
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b)[190];
  })()`);
}

/** The median time from navigation until `ready` is in the page, with the scripts cached. */
export async function measurePage(page: Page, url: () => string, ready: string): Promise<number> {
  const load = async () => {
    await page.goto(url(), { waitUntil: 'commit' });
    await page.waitForFunction((selector) => document.querySelector(selector), ready);
  };
  return median(await repeat(LOADS, () => timed(load)));
}

/** In kB. Long enough for the minute's refresh to fall within it. */
export async function measureIdleTraffic(page: Page, traffic: { bytes: number }): Promise<number> {
  const before = traffic.bytes;
  await page.waitForTimeout(60_000);
  return (traffic.bytes - before) / 1000;
}
