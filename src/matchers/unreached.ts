import { dirname } from 'node:path';
import { findProjectRoot, projectPath } from '../project/project.js';
import { judgeOf } from '../records/result.js';
import { readFirstResult, writeResult } from '../store/results.js';
import { realNow, realPathOf } from './call-sites.js';
import { executionOf } from './current-test.js';
import type { RunnerTest } from './runners/runner-test.js';

/**
 * Call it when a test has failed. If that was before its first assertion, nothing has replaced
 * the verdicts of its last run, and they would go on showing as passes.
 */
export function recordIfUnreached(failed: RunnerTest | undefined): void {
  if (!failed) return;
  const { assertions, run } = executionOf(failed);
  if (assertions > 0) return;
  // The project is not opened, since its settings may be what the test failed on.
  const path = realPathOf(failed.path);
  const root = findProjectRoot(dirname(path));
  const before = readFirstResult(root, { ...failed, file: projectPath(root, path) });
  if (!before) return;
  writeResult(root, {
    ...before,
    run,
    at: Math.round(realNow()),
    rejudgedAt: undefined,
    outcome: 'error',
    verdict: undefined,
    error: {
      code: 'CANCELLED',
      message: 'The test failed before it reached this assertion.',
      judge: judgeOf(before),
    },
  });
}
