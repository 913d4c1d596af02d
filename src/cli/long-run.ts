import type { CalibrationProgress } from '../records/calibration.js';
import { count } from '../records/wording.js';
import { printError, printStatus } from './terminal.js';

/** What shells give a command that was stopped by Ctrl-C. */
const interrupted = 130;

interface Controls {
  signal: AbortSignal;
  onProgress: (progress: CalibrationProgress) => void;
}

/** Runs work that shows its progress and stops at Ctrl-C. Once stopped, it resolves to nothing. */
export async function runInterruptibly<Value>(
  isCached: boolean,
  work: (controls: Controls) => Promise<Value>,
): Promise<Value | undefined> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const everyMs = process.stderr.isTTY ? 100 : 15_000;
  let shownAt = performance.now();
  let answered = 0;
  const onProgress = ({ judge, done, total, errors }: CalibrationProgress): void => {
    answered = done - errors;
    if (performance.now() - shownAt < everyMs && !(done === 0 && process.stderr.isTTY)) return;
    shownAt = performance.now();
    printStatus(`${done}/${total}${errors > 0 ? `, ${count(errors, 'error')}` : ''}  ${judge}`);
  };
  process.once('SIGINT', stop);
  try {
    return await work({ signal: controller.signal, onProgress }).finally(() => printStatus(''));
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    const next = isCached
      ? 'They are cached: run the same command to go on from there.'
      : 'This run does not replay the cache, so the same command starts again.';
    printError(`Stopped after ${count(answered, 'verdict')}. ${next}`);
    process.exitCode = interrupted;
    return undefined;
  } finally {
    process.off('SIGINT', stop);
  }
}
