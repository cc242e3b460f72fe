import { defineConfig } from '@playwright/test';
import { chromiumPath } from './scripts/chromium.js';

// Real OLM takes up to half a minute over an install, and a real kubelet pulls images.
const patience = process.env.OPERATOR_HUB_TEST_KUBECONFIG ? 120_000 : 20_000;

export default defineConfig({
  testDir: 'integration-tests',
  globalSetup: './integration-tests/support/globalSetup.ts',
  // Most tests spend their time waiting for controllers. On one shared cluster they would meet.
  workers: process.env.OPERATOR_HUB_TEST_KUBECONFIG ? 1 : 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 5 * patience,
  expect: { timeout: patience },
  use: {
    actionTimeout: patience,
    viewport: { width: 1440, height: 900 },
    launchOptions: { executablePath: chromiumPath() },
    screenshot: 'only-on-failure',
  },
});
