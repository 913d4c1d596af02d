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
