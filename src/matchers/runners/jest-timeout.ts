import { performance } from 'node:perf_hooks';
import { clearTimeout, setTimeout } from 'node:timers';
import { types } from 'node:util';
import { type CircusEvent, circusState, type CircusTest, pausesByTest } from './jest-test.js';

/** The longest delay that a Node timer can hold. */
const longestDelay = 2 ** 31 - 1;

/** Jest's timer cannot be stopped once it runs, so each test gets one with the same limit that can. */
export function takeOverTimeout({ name, test }: CircusEvent): void {
  if (name !== 'test_fn_start' || !test) return;
  const { fn } = test;
  const limit = test.timeout || circusState()?.testTimeout;
  // A retried test already has the longest delay. One that calls back or yields cannot be raced.
  if (!limit || limit >= longestDelay || fn.length > 0 || types.isGeneratorFunction(fn)) return;
  test.timeout = longestDelay;
  test.fn = function (this: unknown): unknown {
    let expire: (error: Error) => void;
    const expired = new Promise<never>((_, reject) => (expire = reject));
    const clock = pausableTimer(limit, () => expire(timeoutError(test, limit)));
    pausesByTest.set(test, clock.pause);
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
