import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

/** The browser of the tests and benchmarks: CHROMIUM, else the one on PATH, else Playwright's own. */
export const chromiumPath = () =>
  process.env.CHROMIUM ??
  ['chromium', 'chromium-browser'].map((name) => which.sync(name, { nothrow: true })).find(Boolean) ??
  chromium.executablePath();

export const hasChromium = () => existsSync(chromiumPath());
