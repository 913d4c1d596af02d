import { setImmediate } from 'node:timers/promises';

const sliceMs = 8;

/** Gives a function to await inside a long loop. It lets other extensions run whenever a slice is used up. */
export function timeSlices(): () => Promise<void> | undefined {
  let started = performance.now();
  return () => {
    if (performance.now() - started < sliceMs) return undefined;
    return setImmediate().then(() => {
      started = performance.now();
    });
  };
}

/** Wraps `work` so that it never overlaps itself. Each call resolves after a run that began after the call. */
export function oneAtATime(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> = Promise.resolve();
  let waiting: Promise<void> | undefined;
  const start = (): Promise<void> => {
    waiting = undefined;
    return (running = work());
  };
  return () => (waiting ??= running.then(start, start));
}
