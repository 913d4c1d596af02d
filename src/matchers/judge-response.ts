import { dirname } from 'node:path';
import { judge } from '../engine/judge.js';
import type { RunOptions } from '../engine/judgement.js';
import { findProjectRoot, projectAt } from '../project/project.js';
import type { JudgeInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';
import { realPathOf } from './call-sites.js';
import { runningTest } from './current-test.js';

/** Judges a response. It resolves to a pass or a fail, and rejects with a `JudgeError` if the judge could not answer. */
export async function judgeResponse(
  input: JudgeInput,
  options?: Pick<RunOptions, 'signal'>,
): Promise<Verdict> {
  const test = runningTest();
  try {
    return await judge(input, {
      // Run from a monorepo's root, a test still has the judge of its own package, as its matchers do.
      project: test && projectAt(dirname(realPathOf(test.path))),
      imageFolder: test && findProjectRoot(process.cwd()),
      signal: options?.signal,
      explains: test !== undefined,
    });
  } catch (error) {
    // Under `test.fail`, an error would pass for the failing verdict that the test expects.
    test?.expectNoFailure?.();
    throw error;
  }
}
