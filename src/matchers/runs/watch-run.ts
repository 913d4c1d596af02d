import { watchJestRun } from './jest-run.js';
import { watchPlaywrightRun } from './playwright-run.js';
import { watchMainScript } from './script-run.js';
import { watchVitestRun } from './vitest-run.js';

/**
 * Has the run of the present test file recorded when it ends. No runner lets a library add a reporter, so each is
 * watched from within. Entry points call it as they load, since a skipped test makes no call.
 */
export function watchRun(): void {
  if (watchJestRun() || watchVitestRun()) return;
  // A plain script may load Playwright for its `expect`.
  watchPlaywrightRun();
  watchMainScript();
}
