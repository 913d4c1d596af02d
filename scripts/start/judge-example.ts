import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { JSONReport } from '@playwright/test/reporter';
import { verdictText } from '../../src/matchers/verdict-text.js';
import { plainLine } from '../../src/records/plain-text.js';
import { readResults } from '../../src/store/results.js';

/** Runs the example's tests and prints each checklist. A failing verdict is an answer, and any other failure throws. */
export function judgeExample(root: string): void {
  const started = Date.now();
  const reportFile = join(root, 'test-results/report.json');
  rmSync(reportFile, { force: true });
  const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
  spawnSync(process.execPath, [playwright, 'test', '--reporter=list,json'], {
    cwd: root,
    stdio: 'inherit',
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile },
  });

  const results = readResults(root).filter(({ at }) => at >= started);
  for (const { title, verdict, error } of results) {
    console.log(
      `\n${plainLine(title.join(' › '))}\n${verdict ? verdictText(verdict) : `Error: ${plainLine(error?.message ?? '')}`}`,
    );
    if (verdict?.pass && title.join().includes('wrong on purpose'))
      console.log('The judge should have failed this answer.');
  }

  const unanswered = results.find(({ error }) => error)?.error;
  if (unanswered) throw new Error(`The judge could not answer: ${plainLine(unanswered.message)}`);
  const { stats, errors } = JSON.parse(readFileSync(reportFile, 'utf8')) as JSONReport;
  const failedByJudge = new Set(results.filter(({ outcome }) => outcome === 'fail').map(({ run }) => run));
  if (results.length === 0 || errors.length > 0 || stats.unexpected > failedByJudge.size) {
    throw new Error(
      "The example's tests failed for a reason other than a verdict. See Playwright's output above.",
    );
  }
}
