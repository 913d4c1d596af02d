import { type Expect, expect as baseExpect, type ExpectMatcherState, test } from '@playwright/test';
import { captureStack } from './call-sites.js';
import { currentTest } from './current-test.js';
import type { MatcherFunctions } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import { playwrightTest } from './runners/playwright-test.js';

export { test };
export type { JudgeMatchers } from './matcher-types.js';

/** The judge's matchers, for `expect.extend`. They work with any `test`. */
export const judgeMatchers: MatcherFunctions<ExpectMatcherState> = matchersFor(
  ({ isNot, title }: ExpectMatcherState & { title?: string }) => ({
    test: currentTest(playwrightTest(test)),
    negated: isNot,
    // Playwright tells a matcher neither of these, except in the step's default title and in the stack.
    soft: title?.startsWith('Expect "soft '),
    isPolled: () => /AgainstDeadline/.test(captureStack()),
    runnerLinks: 1,
  }),
);

/** Playwright's `expect` with the judge's matchers. It can be given to `mergeExpects`. */
export const expect: Expect<typeof judgeMatchers> = baseExpect.extend(judgeMatchers);
