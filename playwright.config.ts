import { defineConfig } from '@playwright/test';
import { testChromiumPath } from './scripts/chromium.js';

// Real OLM takes up to half a minute over an install, and a real kubelet pulls images.
const patience = process.env.OPERATOR_HUB_TEST_KUBECONFIG ? 120_000 : 20_000;

export default defineConfig({
  testDir: 'integration-tests',
  globalSetup: './integration-tests/support/globalSetup.ts',
  // Tests spend much of their time waiting for controllers. On one shared cluster they would meet.
  workers: process.env.OPERATOR_HUB_TEST_KUBECONFIG ? 1 : 3,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 5 * patience,
  expect: { timeout: patience },
  use: {
    actionTimeout: patience,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: testChromiumPath() },
    // Spinners and transitions are drawn by the CPU here.
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
