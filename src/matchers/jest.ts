import { afterAll, afterEach, beforeEach, expect } from '@jest/globals';
import { currentTest } from './current-test.js';
import { forgottenAwaitIn } from './floating/forgotten-await.js';
import type { JudgeMatchers } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import {
  announceEnd,
  type CircusEvent,
  circusState,
  listenToCircus,
  runningCircusTest,
  placeOf,
} from './runners/jest-test.js';
import { takeOverTimeout } from './runners/jest-timeout.js';
import { expectedToFail } from './runners/runner-test.js';
import { endJestRun } from './runs/jest-run.js';
import { watchRun } from './runs/watch-run.js';

export type { JudgeMatchers };

/* eslint-disable @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars, @typescript-eslint/no-namespace -- these must repeat Jest's own declarations */
declare global {
  namespace jest {
    interface Matchers<R> extends JudgeMatchers {}
  }
}

declare module 'expect' {
  interface Matchers<R> extends JudgeMatchers {}
}
/* eslint-enable */

watchRun();

expect.extend(
  matchersFor(({ isNot }: { isNot?: boolean }) => ({
    test: currentTest(),
    negated: Boolean(isNot),
    runnerLinks: 2,
  })),
);

async function failForgottenAwait({ name, test }: CircusEvent): Promise<void> {
  // Asking at the start too loads the parser while Jest still allows it.
  if (!test || (name !== 'test_fn_start' && name !== 'test_fn_success')) return;
  const error = await forgottenAwaitIn(placeOf(test));
  if (error && name === 'test_fn_success' && test.errors.length === 0) test.errors.push(error);
}

function expectFailureAgain({ name, test }: CircusEvent): void {
  if (name === 'test_start' && test && expectedToFail.delete(test)) test.failing = true;
}

const listeners = [expectFailureAgain, takeOverTimeout, announceEnd, failForgottenAwait];

// Hooks stand in for listeners in Jest 29. It refuses new ones once tests run, as after `jest.resetModules()`.
if (!listeners.every(listenToCircus) && !circusState()?.hasStarted) {
  beforeEach(() => {
    const test = runningCircusTest();
    expectFailureAgain({ name: 'test_start', test });
    takeOverTimeout({ name: 'test_fn_start', test });
  });
  afterEach(async () => {
    const test = runningCircusTest();
    announceEnd({ name: 'test_done', test });
    await failForgottenAwait({ name: 'test_fn_success', test });
  });
  afterAll(endJestRun);
}
