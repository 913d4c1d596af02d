import { afterEach, beforeEach, expect } from '@jest/globals';
import { currentTest } from './current-test.js';
import type { JudgeMatchers } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import { circusState } from './runners/jest-test.js';
import { endJestTest, startJestTest } from './runners/jest-hooks.js';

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

// Jest refuses new hooks once tests run, as when this is required again after `jest.resetModules()`.
if (!circusState()?.hasStarted) {
  beforeEach(startJestTest);
  afterEach(endJestTest);
}
