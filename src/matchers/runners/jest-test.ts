import {
  type Ending,
  expectedToFail,
  namesakeLabel,
  remove,
  type RunnerTest,
  sharedState,
} from './runner-test.js';

export interface CircusBlock {
  type: 'describeBlock';
  mode?: string;
  name: string;
  parent?: CircusBlock;
  children: (CircusBlock | CircusTest)[];
}

/** A test as jest-circus keeps it. */
export interface CircusTest {
  type: 'test';
  name: string;
  parent: CircusBlock;
  mode?: string;
  status?: string | null;
  fn: (...args: unknown[]) => unknown;
  timeout?: number;
  concurrent: boolean;
  failing: boolean;
  invocations: number;
  errors: unknown[];
  /** Made where the test was declared. */
  asyncError: Error;
}

interface CircusState {
  rootDescribeBlock: CircusBlock;
  currentlyRunningTest?: CircusTest | null;
  hasStarted: boolean;
  /** The real process, of which the sandbox has only a copy. */
  parentProcess?: NodeJS.Process | null;
  testTimeout: number;
  unhandledErrors: unknown[];
}

interface ExpectState {
  testPath?: string;
  currentTestName?: string;
  currentConcurrentTestName?: () => string | undefined;
  currentTestIdentity?: () => CircusTest | undefined;
}

/** What happened to a test or to the whole file, as jest-circus announces it. */
export interface CircusEvent {
  name: string;
  test?: CircusTest;
}

/** How to stop the clock of each test whose timeout `judge-lens/jest` took over. */
export const pausesByTest = sharedState('jest-pauses', () => new WeakMap<CircusTest, () => () => void>());
/** The failures that are held for each test or file, and whom to tell of its end. */
const heldByOwner = sharedState(
  'jest-held',
  () => new WeakMap<object, Map<unknown, (ending: Ending) => void>>(),
);

/** The last attempt of each test that has ended. */
const endedAttempts = sharedState('jest-ended', () => new WeakMap<CircusTest, number>());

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
  const claimed = runningCircusTest();
  // Nobody reads the errors of a test that is over, so what it left running answers to the file.
  return testOrFile(claimed && endedAttempts.get(claimed) !== claimed.invocations ? claimed : undefined);
}

/** A test that is known for certain, or with none, the running file. */
export function testOrFile(test: CircusTest | undefined): RunnerTest | undefined {
  const state = circusState();
  const path = expectState().testPath;
  if (!state || !path) return undefined;
  const root = state.rootDescribeBlock;
  return {
    runner: 'jest',
    identity: test ?? root,
    attempt: test && String(test.invocations),
    path,
    title: test ? titleOf(test) : [],
    variant: test && namesakeOf(root, test),
    pauseTimeout: test && pausesByTest.get(test),
    expectNoFailure() {
      if (!test?.failing) return;
      expectedToFail.add(test);
      test.failing = false;
    },
    holdFailure(error, onEnd) {
      const errors = test?.errors ?? state.unhandledErrors;
      const held = heldByOwner.get(test ?? root) ?? new Map<unknown, typeof onEnd>();
      heldByOwner.set(test ?? root, held.set(error, onEnd));
      listenToCircus(announceEnd);
      errors.push(error);
      return () => {
        held.delete(error);
        remove(errors, error);
      };
    },
  };
}

/** Adds a listener once. It returns false before Jest 30, whose listeners are out of reach. */
export function listenToCircus(listener: (event: CircusEvent) => unknown): boolean {
  const listeners = globals[Symbol.for('EVENT_HANDLERS')] as (typeof listener)[] | undefined;
  if (listeners && !listeners.includes(listener)) listeners.push(listener);
  return listeners !== undefined;
}

/** Tells the judgements that are still open that their test or file is over. */
export function announceEnd({ name, test }: CircusEvent): void {
  // Jest has copied a test's errors by the time we hear `test_done`, so a failure is acted on as it comes.
  const failedAsExpected = name === 'test_fn_success' && test?.failing;
  if (!failedAsExpected && !['test_fn_failure', 'hook_failure', 'test_done', 'run_finish'].includes(name))
    return;
  if (name === 'test_done' && test && expectState().currentTestIdentity)
    endedAttempts.set(test, test.invocations);
  const owner = test ?? circusState()?.rootDescribeBlock;
  const held = owner && heldByOwner.get(owner);
  if (!held) return;
  const thrown = (test?.errors ?? []).filter((error) => !held.has(error)).flat();
  // Jest throws its own timeouts as strings.
  const timedOut = thrown.some((error) => typeof error === 'string' && error.startsWith('Exceeded timeout'));
  const ending = thrown.length === 0 && !failedAsExpected ? 'passed' : 'failed';
  for (const onEnd of held.values()) onEnd(timedOut ? 'timedOut' : ending);
}

/** The file and title of a test. */
export function placeOf(test: CircusTest): Pick<RunnerTest, 'path' | 'title'> {
  return { path: expectState().testPath ?? '', title: titleOf(test) };
}

export function titleOf(node: CircusBlock | CircusTest): string[] {
  return node.parent ? [...titleOf(node.parent), node.name] : [];
}

export function namesakeOf(root: CircusBlock, test: CircusTest): string | undefined {
  return namesakeLabel(root, test, () => testsOf(root).map((each) => ({ test: each, title: titleOf(each) })));
}

export function testsOf(node: CircusBlock | CircusTest): CircusTest[] {
  return node.type === 'test' ? [node] : node.children.flatMap(testsOf);
}
