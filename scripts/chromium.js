import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser'];

/** The browser of the benchmarks: CHROMIUM, else the one on PATH, else Playwright's own. */
export const chromiumPath = (names = NAMES) =>
  process.env.CHROMIUM ??
  names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
  chromium.executablePath();

/** The same pages take half the CPU time without a browser's windows around them. */
export const testChromiumPath = () => chromiumPath(['chromium-headless-shell', ...NAMES]);

export const hasChromium = () => existsSync(chromiumPath());
