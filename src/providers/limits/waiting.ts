// Timers come from the module, not the globals, which a user's test may have replaced with fake ones.
import { clearTimeout, setTimeout } from 'node:timers';

/** Settles as `work` does, or rejects with the signal's reason as soon as it fires. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  try {
    await abortable(new Promise((resolve) => (timer = setTimeout(resolve, ms))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Runs `work` with a signal that fires at the deadline or with `signal`. It ends then even if `work` does not. */
export function withDeadline<T>(
  ms: number,
  signal: AbortSignal | undefined,
  late: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const controller = new AbortController();
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    };
    const stop = (reason: Error): void => {
      release();
      reject(reason);
      controller.abort(reason);
    };
    const cancel = (): void => stop(signal?.reason as Error);
    const timer = setTimeout(() => stop(late()), ms);
    signal?.addEventListener('abort', cancel);
    void (async () => work(controller.signal))().then(resolve, reject).finally(release);
  });
}

/** Milliseconds on a clock that never goes back. Fake timers leave this one alone. */
export function now(): number {
  return process.uptime() * 1000;
}
