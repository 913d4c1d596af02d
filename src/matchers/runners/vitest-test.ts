import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import type { RunnerTask, RunnerTestCase, RunnerTestFile } from 'vitest' with { 'resolution-mode': 'import' };
import { variantText } from '../../records/variant.js';
import {
  type Ending,
  expectedToFail,
  namesakeLabel,
  remove,
  type RunnerTest,
  sharedState,
} from './runner-test.js';

/** Our hooks are not the user's, so a short `hookTimeout` must not fail a test through them. */
export const noTimeout = 0;

/** Follows each test's code, which Vitest's own "current test" does not do for concurrent tests. */
export const vitestScope = sharedState(
  'vitest-scope',
  () => new AsyncLocalStorage<{ task: RunnerTestCase; ended: boolean }>(),
);

/** The running Vitest test, or else the running file. `claimed` is the test that `expect` named. */
export function vitestTest(claimed?: RunnerTestCase): RunnerTest | undefined {
  const current = vitestWorker()?.current;
  if (!current) return undefined;
  const scope = vitestScope.getStore();
  if (scope) return scope.ended ? wholeFile(current.file) : oneTest(scope.task);
  const task = claimed ?? current;
  if (task.type !== 'test') return wholeFile(current.file);
  // Among concurrent tests, only an `expect` taken from the test's context names the right one.
  const isCertain = !task.concurrent || (claimed && (task.context as { _local?: boolean })._local);
  return isCertain ? oneTest(task) : wholeFile(current.file);
}

/** The state of a Vitest worker. Most of the filters are missing from older releases. */
export interface VitestWorker {
  current?: RunnerTask;
  config: { testNamePattern?: RegExp; tagsFilter?: unknown[] };
  ctx?: {
    files?: ({ filepath: string; testNamePattern?: RegExp } & Partial<
      Record<'testLocations' | 'testIds' | 'testNames' | 'testTagsFilter', unknown[]>
    >)[];
  };
}

export function vitestWorker(): VitestWorker | undefined {
  return (globalThis as { __vitest_worker__?: VitestWorker }).__vitest_worker__;
}

/** The titles of a test's suites, and then its own. */
export function titleOf(task: RunnerTask): string[] {
  return [...(task.suite && task.suite !== task.file ? titleOf(task.suite) : []), task.name];
}

export function testsOf(task: RunnerTask): RunnerTestCase[] {
  return task.type === 'test' ? [task] : task.tasks.flatMap(testsOf);
}

export function namesakeOf(task: RunnerTestCase): string | undefined {
  return namesakeLabel(task.file, task, () =>
    testsOf(task.file).map((test) => ({ test, title: titleOf(test) })),
  );
}

/** A test that is known for certain. */
export function oneTest(task: RunnerTestCase): RunnerTest {
  const { file, context, result } = task;
  return {
    runner: 'vitest',
    identity: task,
    attempt: `${result?.repeatCount}.${result?.retryCount}`,
    path: file.filepath,
    title: titleOf(task),
    variant: variantText({
      project: file.projectName,
      namesake: namesakeOf(task),
      repeat: result?.repeatCount,
    }),
    async attach(name, text) {
      // Vitest refuses annotations once a test has an outcome: in `afterEach`, and after a soft failure.
      if (task.result?.state !== 'run') return;
      await context.annotate(name, { body: Buffer.from(text), contentType: 'text/plain' });
    },
    expectNoFailure() {
      if (task.fails) expectedToFail.add(task);
      task.fails = false;
    },
    failIfUncaught: () => failIfUncaught(task),
    holdFailure(error, onEnd) {
      let isHeld = true;
      context.onTestFinished(() => {
        onEnd(endingOf(task));
        if (isHeld) throw error;
      }, noTimeout);
      return () => void (isHeld = false);
    },
  };
}

/** What the code of each watched test left unhandled. */
const uncaughtByTest = sharedState('vitest-uncaught', () => new Map<RunnerTestCase, unknown[]>());

/** Vitest drops every unhandled rejection while there is a second listener, so this one leaves before Vitest looks. */
const listenOnce = (): void => void process.prependOnceListener('unhandledRejection', noteUncaught);

const noteUncaught = sharedState('vitest-note-uncaught', () => (reason: unknown): void => {
  uncaughtByTest.get(vitestTest()?.identity as RunnerTestCase)?.push(reason);
  process.nextTick(() => uncaughtByTest.size > 0 && listenOnce());
});

/** Vitest fails the run for an unhandled rejection, but shows the test as passed. */
function failIfUncaught(task: RunnerTestCase): void {
  if (uncaughtByTest.has(task)) return;
  const uncaught: unknown[] = [];
  if (uncaughtByTest.size === 0) listenOnce();
  uncaughtByTest.set(task, uncaught);
  task.context.onTestFinished(async () => {
    // Node reports a rejection only once the microtasks have run.
    await setImmediate();
    uncaughtByTest.delete(task);
    if (uncaughtByTest.size === 0) process.off('unhandledRejection', noteUncaught);
    if (uncaught.length > 0) throw uncaught[0];
  }, noTimeout);
}

function endingOf({ result }: RunnerTestCase): Ending {
  if (result?.state === 'pass') return 'passed';
  return /^(Test|Hook) timed out/.test(result?.errors?.at(-1)?.message ?? '') ? 'timedOut' : 'failed';
}

function wholeFile(file: RunnerTestFile): RunnerTest {
  return {
    runner: 'vitest',
    identity: file,
    path: file.filepath,
    title: [],
    variant: variantText({ project: file.projectName }),
    holdFailure({ name, message, stack }) {
      const entry = { name, message, stack };
      const result = (file.result ??= { state: 'run' });
      const errors = (result.errors ??= []);
      errors.push(entry);
      result.state = 'fail';
      return () => {
        remove(errors, entry);
        if (errors.length === 0) result.state = 'run';
      };
    },
  };
}
