import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { JSONReport } from '@playwright/test/reporter';
import { verdictText } from '../../src/matchers/verdict-text.js';
import { plainLine } from '../../src/records/plain-text.js';
import { readResults } from '../../src/store/results.js';

/** Runs the example's tests and prints each checklist. A failing verdict is an answer, and any other failure throws. */
export async function judgeExample(root: string, say: (text: string) => void): Promise<void> {
  const started = Date.now();
  const reportFile = join(root, 'test-results/report.json');
  rmSync(reportFile, { force: true });
  const playwright = createRequire(join(root, 'package.json')).resolve('@playwright/test/cli');
  const tests = spawn(process.execPath, [playwright, 'test', '--reporter=list,json'], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile },
  });
  createInterface(tests.stdout).on('line', say);
  await once(tests, 'close');

  const results = readResults(root).filter(({ at }) => at >= started);
  say('\nEvery checklist:');
  for (const { title, verdict, error } of results) {
    say(
      `\n${plainLine(title.join(' › '))}\n${verdict ? verdictText(verdict) : `Error: ${plainLine(error?.message ?? '')}`}`,
    );
    if (verdict?.pass && title.join().includes('wrong on purpose'))
      say('The judge should have failed this answer.');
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
