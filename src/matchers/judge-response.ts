import { judgeResponse as judgeInAnyProgram } from '../engine/judge.js';
import { runningTest } from './current-test.js';

/** Judges a response. It resolves to a pass or a fail, and rejects with a `JudgeError` if the judge could not answer. */
export const judgeResponse: typeof judgeInAnyProgram = async (input, options) => {
  const test = runningTest();
  try {
    return await judgeInAnyProgram(input, options);
  } catch (error) {
    // Under `test.fail`, an error would pass for the failing verdict that the test expects.
    test?.expectNoFailure?.();
    throw error;
  }
};
