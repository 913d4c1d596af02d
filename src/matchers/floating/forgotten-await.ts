import { basename } from 'node:path';
import { JudgeError } from '../../records/errors.js';
import type { RunnerTest } from '../runners/runner-test.js';
import { type FloatingCall, floatingCallsOf } from './floating-calls.js';

const callsByFile = new Map<string, Promise<FloatingCall[]>>();

/**
 * The failure of a test whose source drops a promise that leads to a judgement. The runner may stop
 * before such a call gets as far as its matcher, so only the source can tell of it.
 */
export async function forgottenAwaitIn(
  test: Pick<RunnerTest, 'path' | 'title' | 'expectNoFailure'> | undefined,
): Promise<JudgeError | undefined> {
  if (!test) return undefined;
  const calls = callsByFile.get(test.path) ?? floatingCallsOf(test.path);
  callsByFile.set(test.path, calls);
  const call = (await calls).find(({ titles }) => titles.every((title) => test.title.includes(title)));
  if (!call) return undefined;
  test.expectNoFailure?.();
  const place = `line ${call.line}${call.path === test.path ? '' : ` of ${basename(call.path)}`}`;
  const error = new JudgeError(
    'CANCELLED',
    `${call.name}(…) on ${place} was not awaited, or does not wait for its callback, so the test can end without its verdict. Await each promise that leads to a judgement: for a list, in a for…of loop or with await Promise.all(list.map(…)).`,
  );
  error.stack = `${error.name}: ${error.message}\n    at ${call.path}:${call.line}:1`;
  return error;
}
