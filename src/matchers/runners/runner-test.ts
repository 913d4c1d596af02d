import type { AssertionResult } from '../../records/result.js';

/** How a test stood when its code stopped running. */
export type Ending = 'passed' | 'failed' | 'timedOut' | 'interrupted';

/** What a runner tells of the running test, or of the running file when no one test is known. */
export interface RunnerTest {
  runner: AssertionResult['runner'];
  /** An object of the runner's that lives as long as the test. */
  identity: object;
  /** Tells apart retries that share one `identity`. */
  attempt?: string;
  /** The absolute path of the test file. */
  path: string;
  title: string[];
  variant?: string;
  attach?(name: string, text: string): Promise<void>;
  /** Stops the test's clock, and returns the function that starts it again. */
  pauseTimeout?(): () => void;
  /** Takes back a `test.fail` or the like, which only a verdict may satisfy. */
  expectNoFailure?(): void;
  /** Makes the test fail if nothing catches the failure that it is about to get. Only Vitest has to be told. */
  failIfUncaught?(): void;
  /**
   * Makes the test fail with `error`, unless the returned function is called first.
   * `onEnd` runs when the test's code has stopped, where the runner tells of that.
   */
  holdFailure(error: Error, onEnd: (ending: Ending) => void): () => void;
}

/** State for the whole test file, which can hold the ESM and the CommonJS build at once. */
export function sharedState<State>(name: string, create: () => State): State {
  const slots = globalThis as Record<symbol, State | undefined>;
  return (slots[Symbol.for(`judge-lens.${name}`)] ??= create());
}

/** The tests whose last attempt took back their expected failure. A retry starts with it again. */
export const expectedToFail = sharedState('expected-to-fail', () => new WeakSet<object>());

/** Takes a held failure out of a runner's list of errors. */
export function remove<Item>(list: Item[], item: Item): void {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}

const namesakesByFile = new WeakMap<object, Map<object, number>>();

/** `#2` for the second test of a file to have its title. `list` gives all of the file's tests and their titles. */
export function namesakeLabel(
  file: object,
  test: object,
  list: () => { test: object; title: string[] }[],
): string | undefined {
  let places = namesakesByFile.get(file);
  if (!places) {
    namesakesByFile.set(file, (places = new Map<object, number>()));
    const counts = new Map<string, number>();
    for (const entry of list()) {
      const key = JSON.stringify(entry.title);
      const place = (counts.get(key) ?? 0) + 1;
      counts.set(key, place);
      places.set(entry.test, place);
    }
  }
  const place = places.get(test) ?? 1;
  return place > 1 ? `#${place}` : undefined;
}
