import { resolve } from 'node:path';
import type { TestEnding } from '../../records/file-run.js';
import { realPathOf } from '../call-sites.js';
import { sharedState } from '../runners/runner-test.js';
import { holdsFailure } from '../runners/script-test.js';
import { playwrightSpecs } from './playwright-run.js';
import { judgingFiles, recordRun, startOfRun } from './record-run.js';

/** When each script began, by its real path. */
const scripts = sharedState('scripts', () => new Map<string, number>());

/** A script counts as one test, which ends with the process. */
export function watchScript(path: string): void {
  if (scripts.size === 0) process.on('exit', recordScripts);
  if (!scripts.has(path)) scripts.set(path, startOfRun());
}

/** The script that Node was given may fail before its first assertion. */
export function watchMainScript(): void {
  const path = process.argv[1] && realPathOf(resolve(process.argv[1]));
  if (path && !/[\\/]node_modules[\\/]/.test(path)) watchScript(path);
}

function recordScripts(exitCode: number): void {
  const hasFailed = Boolean(exitCode || process.exitCode) || holdsFailure();
  for (const [path, at] of scripts) {
    // A spec can judge as it loads, outside any test.
    if (playwrightSpecs.has(path)) continue;
    const ending: TestEnding = hasFailed ? 'failed' : judgingFiles.has(path) ? 'passed' : 'skipped';
    const tests = [{ title: [], ending }];
    recordRun(path, () => ({ runner: 'script', process: process.pid, at, project: '', tests }));
  }
}
