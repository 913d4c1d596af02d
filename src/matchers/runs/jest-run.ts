import { isMainThread } from 'node:worker_threads';
import type { TestEnding } from '../../records/file-run.js';
import {
  type CircusBlock,
  circusState,
  type CircusTest,
  listenToCircus,
  namesakeOf,
  testOrFile,
  testsOf,
  titleOf,
} from '../runners/jest-test.js';
import { sharedState } from '../runners/runner-test.js';
import { mayHaveResults, recordRun, startOfRun } from './record-run.js';

const watch = sharedState('jest-watch', (): { end?: () => void } => ({}));

/** Returns whether this is Jest. */
export function watchJestRun(): boolean {
  if (watch.end) return true;
  const state = circusState();
  const path = testOrFile(undefined)?.path;
  if (!state || !path) return false;
  const at = startOfRun();
  const { parentProcess: host, rootDescribeBlock: root } = state;
  const end = (): void => {
    watch.end = () => undefined;
    if (host) unfinishedIn(host).delete(end);
    recordRun(path, () => ({
      runner: 'jest',
      process: isMainThread && host?.send ? process.ppid : process.pid,
      at,
      project: '',
      tests: state.hasStarted
        ? testsOf(root).map((test) => ({
            title: titleOf(test),
            namesake: namesakeOf(root, test),
            ending: endingOf(test),
          }))
        : undefined,
    }));
  };
  watch.end = end;
  listenToCircus(({ name }) => name === 'run_finish' && endJestRun());
  // This holds on to the file's whole sandbox, which only a file with results is worth.
  if (host && mayHaveResults(path)) unfinishedIn(host).add(end);
  return true;
}

/** Records the file's run, once. */
export function endJestRun(): void {
  watch.end?.();
}

/** Jest tells nothing of a file that did not load, so its record waits for the real process to exit. */
function unfinishedIn(host: NodeJS.Process): Set<() => void> {
  const slots = host as unknown as Record<symbol, Set<() => void> | undefined>;
  const key = Symbol.for('judge-lens.jest-unfinished');
  if (slots[key]) return slots[key];
  const ends = (slots[key] = new Set<() => void>());
  host.on('exit', () => ends.forEach((end) => end()));
  return ends;
}

function endingOf(test: CircusTest): TestEnding | undefined {
  if (isSkipped(test)) return 'skipped';
  if (test.status === 'skip') return undefined;
  return test.status === 'done' && test.errors.length === 0 ? 'passed' : 'failed';
}

function isSkipped({ mode, parent }: CircusBlock | CircusTest): boolean {
  return mode === 'skip' || mode === 'todo' || (parent !== undefined && isSkipped(parent));
}
