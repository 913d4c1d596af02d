import { type Ending, namesakeLabel, remove, type RunnerTest, sharedState } from './runner-test.js';

interface CircusBlock {
  type: 'describeBlock';
  name: string;
  parent?: CircusBlock;
  children: (CircusBlock | CircusTest)[];
}

/** A test as jest-circus keeps it. */
export interface CircusTest {
  type: 'test';
  name: string;
  parent: CircusBlock;
  fn: (...args: unknown[]) => unknown;
  timeout?: number;
  concurrent: boolean;
  invocations: number;
  errors: unknown[];
  /** Made where the test was declared. */
  asyncError: Error;
}

interface CircusState {
  rootDescribeBlock: CircusBlock;
  currentlyRunningTest?: CircusTest | null;
  hasStarted: boolean;
  testTimeout: number;
  unhandledErrors: unknown[];
}

interface ExpectState {
  testPath?: string;
  currentTestName?: string;
  currentConcurrentTestName?: () => string | undefined;
  currentTestIdentity?: () => CircusTest | undefined;
}

/** What the hooks of `judge-lens/jest` add to a running test. */
export interface JestHooks {
  pauseTimeout?: () => () => void;
  onEnd: ((ending: Ending) => void)[];
}

export const jestHooks = sharedState('jest-hooks', () => new WeakMap<CircusTest, JestHooks>());
/** The errors in a test's list that are ours, and may yet be taken out. */
export const heldInJest = sharedState('jest-held', () => new WeakSet<object>());

const globals = globalThis as Record<symbol, unknown>;

/** The state of jest-circus, which it keeps in the sandbox under a symbol of its own. */
export function circusState(): CircusState | undefined {
  const key = Object.getOwnPropertySymbols(globalThis).find((own) => own.description === 'JEST_STATE_SYMBOL');
  return key && (globals[key] as CircusState);
}

function expectState(): ExpectState {
  return (globals[Symbol.for('$$jest-matchers-object')] as { state?: ExpectState } | undefined)?.state ?? {};
}

/** The test whose code is running. Older releases of Jest cannot tell among concurrent tests. */
export function runningCircusTest(): CircusTest | undefined {
  const { currentTestIdentity, currentConcurrentTestName, currentTestName } = expectState();
  if (currentTestIdentity) return currentTestIdentity();
  const test = circusState()?.currentlyRunningTest;
  const isCertain = (currentConcurrentTestName?.() ?? currentTestName) === currentTestName;
  return test && isCertain && !test.concurrent ? test : undefined;
}

/** The running Jest test, or else the running file. */
export function jestTest(): RunnerTest | undefined {
  const state = circusState();
  const path = expectState().testPath;
  if (!state || !path) return undefined;
  const test = runningCircusTest();
  const hooks = test && jestHooks.get(test);
  const root = state.rootDescribeBlock;
  return {
    runner: 'jest',
    identity: test ?? root,
    attempt: test && String(test.invocations),
    path,
    title: test ? titleOf(test) : [],
    variant:
      test &&
      namesakeLabel(root, test, () => testsOf(root).map((each) => ({ test: each, title: titleOf(each) }))),
    pauseTimeout: hooks?.pauseTimeout,
    holdFailure(error, onEnd) {
      const errors = test?.errors ?? state.unhandledErrors;
      heldInJest.add(error);
      errors.push(error);
      hooks?.onEnd.push(onEnd);
      return () => remove(errors, error);
    },
  };
}

function titleOf(node: CircusBlock | CircusTest): string[] {
  return node.parent ? [...titleOf(node.parent), node.name] : [];
}

function testsOf(node: CircusBlock | CircusTest): CircusTest[] {
  return node.type === 'test' ? [node] : node.children.flatMap(testsOf);
}
