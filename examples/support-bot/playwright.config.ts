import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'tests',
  reporter: [['list'], ['html', { open: 'never' }]],
  // The server takes a free port, and Playwright puts the named group in the environment.
  webServer: { command: 'node app/server.js', wait: { stdout: /Listening on (?<SUPPORT_BOT_URL>\S+)/ } },
  use: { baseURL: process.env.SUPPORT_BOT_URL },
});
