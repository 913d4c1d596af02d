import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '**/*.{spec,test}.ts',
  outputDir: '../../test-results/editor',
  globalSetup: './global-setup.ts',
  workers: 1,
  // The workbench drops a click that lands while it redraws. A test that needed its retry is listed as flaky.
  retries: 1,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: { viewport: { width: 1400, height: 900 }, screenshot: 'only-on-failure', actionTimeout: 30_000 },
});
