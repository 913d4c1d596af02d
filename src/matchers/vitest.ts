import * as vitest from 'vitest';
import { currentTest } from './current-test.js';
import { forgottenAwaitIn } from './floating/forgotten-await.js';
import type { JudgeMatchers } from './matcher-types.js';
import { matchersFor } from './run-matcher.js';
import { expectedToFail } from './runners/runner-test.js';
import { noTimeout, oneTest, vitestScope, vitestTest } from './runners/vitest-test.js';
import { watchRun } from './runs/watch-run.js';

export type { JudgeMatchers };

declare module 'vitest' {
  // Its type parameters differ among Vitest's versions. All have defaults, so leaving them out fits each.
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merges into Vitest's own declaration
  interface Assertion extends JudgeMatchers {}
}

interface State {
  isNot: boolean;
  soft?: boolean;
  poll?: boolean;
  task?: vitest.RunnerTestCase;
}

watchRun();

vitest.expect.extend(
  matchersFor(({ isNot, soft, poll, task }: State) => ({
    test: currentTest(vitestTest(task)),
    negated: Boolean(isNot),
    soft,
    isPolled: () => Boolean(poll),
    runnerLinks: soft ? 2 : 1,
  })),
);

vitest.beforeEach(({ task, onTestFinished }) => {
  if (expectedToFail.delete(task)) Object.assign(task, { fails: true });
  onTestFinished(async () => {
    const error = task.result?.state === 'pass' && (await forgottenAwaitIn(oneTest(task)));
    if (error) throw error;
  }, noTimeout);
}, noTimeout);

// Vitest has this hook from 4.1.
(vitest as Partial<typeof vitest>).aroundEach?.(async (runTest, { task }) => {
  const scope = { task, ended: false };
  await vitestScope.run(scope, runTest);
  scope.ended = true;
});
