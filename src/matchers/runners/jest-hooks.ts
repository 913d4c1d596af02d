import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { types } from 'node:util';
import {
  circusState,
  type CircusTest,
  heldInJest,
  type JestHooks,
  jestHooks,
  runningCircusTest,
} from './jest-test.js';
import type { Ending } from './runner-test.js';

/** The longest delay that a Node timer can hold. */
const longestDelay = 2 ** 31 - 1;

/** Prepares the running test for judging. */
export function startJestTest(): void {
  const test = runningCircusTest();
  // A retry finds the test prepared.
  if (!test || jestHooks.has(test)) return;
  const hooks: JestHooks = { onEnd: [] };
  jestHooks.set(test, hooks);
  const limit = test.timeout || circusState()?.testTimeout;
  const returnsItsWork = test.fn.length === 0 && !types.isGeneratorFunction(test.fn);
  if (limit && limit < longestDelay && returnsItsWork) takeOverTimeout(test, limit, hooks);
}

/** Tells the judgements that are still open that their test is over. */
export function endJestTest(): void {
  const test = runningCircusTest();
  if (!test) return;
  const ending = endingOf(test);
  for (const onEnd of jestHooks.get(test)?.onEnd.splice(0) ?? []) onEnd(ending);
}

function endingOf({ errors }: CircusTest): Ending {
  const thrown = errors.filter((error) => !heldInJest.has(error as object)).flat();
  if (thrown.length === 0) return 'passed';
  // Jest throws its timeouts as strings, and ours are errors.
  return thrown.some((error) => typeof error === 'string' && error.startsWith('Exceeded timeout'))
    ? 'timedOut'
    : 'failed';
}

/** Jest's timer cannot be stopped once it runs, so the test gets one with the same limit that can. */
function takeOverTimeout(test: CircusTest, limit: number, hooks: JestHooks): void {
  const { fn } = test;
  test.timeout = longestDelay;
  test.fn = function (this: unknown): unknown {
    let expire: (error: Error) => void;
    const expired = new Promise<never>((_, reject) => (expire = reject));
    const clock = pausableTimer(limit, () => expire(timeoutError(test, limit)));
    hooks.pauseTimeout = clock.pause;
    let work: unknown;
    try {
      work = fn.call(this);
    } finally {
      if (!isThenable(work)) clock.stop();
    }
    return isThenable(work) ? Promise.race([work, expired]).finally(clock.stop) : work;
  };
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
}

/** Points at the test's declaration, as Jest's own timeout does. */
function timeoutError({ asyncError }: CircusTest, limit: number): Error {
  asyncError.message = `Exceeded timeout of ${limit} ms for a test. Time spent judging is not counted.`;
  return asyncError;
}

function pausableTimer(limit: number, onExpiry: () => void): { pause: () => () => void; stop: () => void } {
  let deadline = performance.now() + limit;
  let timer = setTimeout(onExpiry, limit);
  let isStopped = false;
  return {
    pause() {
      const left = Math.max(0, deadline - performance.now());
      clearTimeout(timer);
      return () => {
        deadline = performance.now() + left;
        if (!isStopped) timer = setTimeout(onExpiry, left);
      };
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
