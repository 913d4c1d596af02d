import {
  type Expect,
  expect as baseExpect,
  type ExpectMatcherState,
  test as baseTest,
} from '@playwright/test';
import { captureStack } from './call-sites.js';
import { currentTest } from './current-test.js';
import { forgottenAwaitIn } from './floating/forgotten-await.js';
import type { MatcherFunctions } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import { playwrightTest } from './runners/playwright-test.js';
import { watchRun } from './runs/watch-run.js';

export type { JudgeMatchers } from './matcher-types.js';

watchRun();

/** Playwright's `test`, which also fails a test that does not await a function that judges. */
export const test: typeof baseTest = baseTest.extend<{ _judgeLensAwaits: undefined }>({
  _judgeLensAwaits: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use, info) => {
      await use(undefined);
      const error = info.status === 'passed' && (await forgottenAwaitIn(playwrightTest(baseTest)));
      if (error) throw error;
    },
    { auto: true, box: true },
  ],
});

/** The judge's matchers, for `expect.extend`. They work with any `test`. */
export const judgeMatchers: MatcherFunctions<ExpectMatcherState> = matchersFor(
  ({ isNot, title }: ExpectMatcherState & { title?: string }) => ({
    test: currentTest(playwrightTest(baseTest)),
    negated: isNot,
    // Playwright tells a matcher neither of these, except in the step's default title and in the stack.
    soft: title?.startsWith('Expect "soft '),
    isPolled: () => /AgainstDeadline/.test(captureStack()),
    runnerLinks: 1,
  }),
);

/** Playwright's `expect` with the judge's matchers. It can be given to `mergeExpects`. */
export const expect: Expect<typeof judgeMatchers> = baseExpect.extend(judgeMatchers);
