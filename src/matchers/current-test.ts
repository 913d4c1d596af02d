import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { type Project, projectAt, projectPath } from '../project/project.js';
import { realPathOf } from './call-sites.js';
import { jestTest } from './runners/jest-test.js';
import { playwrightTest } from './runners/playwright-test.js';
import { type RunnerTest, sharedState } from './runners/runner-test.js';
import { scriptTest } from './runners/script-test.js';
import { vitestTest } from './runners/vitest-test.js';
import { judgingFiles } from './runs/record-run.js';
import { watchScript } from './runs/script-run.js';
import { watchRun } from './runs/watch-run.js';

/** What the assertions of one execution of a test have in common. */
interface Execution {
  run: string;
  assertions: number;
  /** The ordinals of polled assertions whose last attempt did not pass, by their call sites. */
  polls: Map<string, number>;
  judging: number;
  /** Whether one of its judgements has failed. */
  hasFailed?: boolean;
  resumeTimeout?: () => void;
}

/** One execution of a test, in any runner or none. */
export interface CurrentTest extends RunnerTest {
  /** The project that holds the test file. */
  project: Project;
  /** The test file, relative to the project's root. */
  file: string;
  execution: Execution;
}

const executions = sharedState('executions', () => new WeakMap<object, Map<string | undefined, Execution>>());

/** What a runner tells of its test, if one is running. */
export function runningTest(): RunnerTest | undefined {
  return jestTest() ?? vitestTest() ?? playwrightTest();
}

/** The test that is running. Call it before the first `await`. It loads no runner. */
export function currentTest(test: RunnerTest = runningTest() ?? scriptTest()): CurrentTest {
  const path = realPathOf(test.path);
  judgingFiles.add(path);
  // With no isolation, an entry point loads once for many files.
  if (test.runner === 'script') watchScript(path);
  else watchRun();
  const project = projectAt(dirname(path));
  return { ...test, path, project, file: projectPath(project.root, path), execution: executionOf(test) };
}

/** The state of this attempt at a test. */
function executionOf(test: RunnerTest): Execution {
  const attempts = executions.get(test.identity) ?? new Map<string | undefined, Execution>();
  const execution = attempts.get(test.attempt) ?? {
    run: randomUUID(),
    assertions: 0,
    polls: new Map<string, number>(),
    judging: 0,
  };
  executions.set(test.identity, attempts.set(test.attempt, execution));
  return execution;
}

/** Runs `work` with the test's clock stopped, where the runner allows. Judgements may overlap. */
export async function offTheClock<Value>(test: CurrentTest, work: () => Promise<Value>): Promise<Value> {
  const { execution } = test;
  if (execution.judging++ === 0) execution.resumeTimeout = test.pauseTimeout?.();
  try {
    return await work();
  } finally {
    if (--execution.judging === 0) execution.resumeTimeout?.();
  }
}
