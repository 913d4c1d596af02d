import { afterEach, beforeEach, expect } from '@jest/globals';
import { currentTest } from './current-test.js';
import type { JudgeMatchers } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import { announceEnd, circusState, listenToCircus, runningCircusTest } from './runners/jest-test.js';
import { takeOverTimeout } from './runners/jest-timeout.js';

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

expect.extend(
  matchersFor(({ isNot }: { isNot?: boolean }) => ({
    test: currentTest(),
    negated: Boolean(isNot),
    runnerLinks: 2,
  })),
);

// Hooks stand in for listeners in Jest 29. It refuses new ones once tests run, as after `jest.resetModules()`.
if (!listenToCircus(takeOverTimeout) && !circusState()?.hasStarted) {
  beforeEach(() => takeOverTimeout({ name: 'test_fn_start', test: runningCircusTest() }));
  afterEach(() => announceEnd({ name: 'test_done', test: runningCircusTest() }));
}
