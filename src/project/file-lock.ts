import { setTimeout as delay } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

/** Runs `work` while no other process holds the lock on `path`. A killed holder's lock lapses in ten seconds. */
export async function withFileLock<Value>(
  path: string,
  signal: AbortSignal,
  work: () => Value | Promise<Value>,
): Promise<Value> {
  for (;;) {
    // Its own retries cannot be cancelled, and would wait out a full or read-only disk too.
    // Losing the lock, as after a laptop's sleep, only repeats work.
    const release = await lock(path, { realpath: false, onCompromised: () => undefined }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ELOCKED') throw error;
      },
    );
    if (release) {
      try {
        return await work();
      } finally {
        await release().catch(() => undefined);
      }
    }
    await delay(100, undefined, { signal });
  }
}
