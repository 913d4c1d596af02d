import { JudgeError } from '../records/errors.js';
import { captureStack, pointAt } from './call-sites.js';
import type { CurrentTest } from './current-test.js';

/** Work that its test must wait for. */
export interface Guarded<Value> {
  /** Names the check in the failure. */
  name: string;
  /** How many handlers the runner chains onto the promise before the user gets it. */
  runnerLinks?: number;
  /** `signal` fires if the test ends first. `awaited` resolves once somebody waits for the result. */
  work(signal: AbortSignal, awaited: Promise<void>): Promise<Value>;
  /** Whether the runner turns this value into a failure. */
  fails?(value: Value): boolean;
  /** Called if the test ends first. */
  onAbandoned?(error: JudgeError): void;
}

const never = new Promise<never>(() => undefined);

/**
 * Fails the test unless it waits for `work` to finish. If the test ends first, the work is cancelled and
 * the promise never settles, because a late rejection would be blamed on the next test.
 */
export function mustBeAwaited<Value>(test: CurrentTest, guarded: Guarded<Value>): Promise<Value> {
  const { name } = guarded;
  const stack = captureStack();
  const failure = pointAt(
    new JudgeError(
      'CANCELLED',
      `${name} was not awaited, so the test ended without its verdict. Put await before it, and before any function that calls it.`,
    ),
    stack,
  );
  const controller = new AbortController();
  let isAwaited = false;
  let isOver = false;
  let noteAwait: () => void;
  const awaited = new Promise<void>((resolve) => (noteAwait = resolve));

  const release = test.holdFailure(failure, (ending) => {
    if (isOver) return;
    isOver = true;
    controller.abort();
    // A poll that runs out of time before its first verdict also ends as `failed`.
    if (!isAwaited || ending !== 'failed' || !test.execution.hasFailed) test.expectNoFailure?.();
    if (isAwaited && ending === 'timedOut') {
      failure.message = `${name} was still judging when the test timed out. This runner counts judging time, so raise testTimeout (or hookTimeout, in a hook).`;
      pointAt(failure, stack);
    } else if (isAwaited && ending !== 'passed') {
      // As when another assertion of a `Promise.all` failed: that failure is the one to read.
      release();
      const cause = ending === 'failed' ? 'the test had already failed' : 'the run was interrupted';
      failure.message = `${name} was cancelled, because ${cause}.`;
    }
    guarded.onAbandoned?.(failure);
  });

  const finish = async (): Promise<Value> => {
    let fails = true;
    try {
      const value = await guarded.work(controller.signal, awaited);
      fails = guarded.fails?.(value) ?? false;
      return value;
    } catch (error) {
      if (!isOver && error instanceof JudgeError) test.expectNoFailure?.();
      throw error;
    } finally {
      await awaited;
      if (isOver) await never;
      isOver = true;
      release();
      test.execution.hasFailed ||= fails;
      // Whoever awaits this may not be awaited in turn.
      if (fails) test.failIfUncaught?.();
    }
  };
  return watchForAwait(finish(), guarded.runnerLinks ?? 0, () => {
    isAwaited = true;
    noteAwait();
  });
}

/** The runner chains its own handlers at once. Any handler that comes later, or after those, is the user's. */
function watchForAwait<Value>(
  promise: Promise<Value>,
  runnerLinks: number,
  onAwait: () => void,
): Promise<Value> {
  let isSameTick = true;
  void Promise.resolve().then(() => (isSameTick = false));
  const watch = <Link>(link: Promise<Link>, depth: number): Promise<Link> => {
    const chain = link.then.bind(link);
    const then: typeof chain = (onValue, onError) => {
      if (isSameTick && depth < runnerLinks) return watch(chain(onValue, onError), depth + 1);
      onAwait();
      return chain(onValue, onError);
    };
    // `await` skips `then` on a promise whose constructor is Promise.
    void Object.defineProperty(link, 'constructor', { value: undefined });
    return Object.defineProperty(link, 'then', { value: then });
  };
  return watch(promise, 0);
}
