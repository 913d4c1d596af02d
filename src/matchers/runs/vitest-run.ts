import { isMainThread } from 'node:worker_threads';
import type { RunnerTask, RunnerTestCase, RunnerTestFile } from 'vitest' with { 'resolution-mode': 'import' };
import type { DeclaredTest, TestEnding } from '../../records/file-run.js';
import { sharedState } from '../runners/runner-test.js';
import { namesakeOf, testsOf, titleOf, vitestWorker, type VitestWorker } from '../runners/vitest-test.js';
import { recordRun, startOfRun } from './record-run.js';

const watched = sharedState('vitest-watched', () => new WeakSet<VitestWorker>());

/**
 * Returns whether this is Vitest. No hook runs in a file whose tests are all skipped, or that did not load.
 * But the worker always clears its current task once a file is over.
 */
export function watchVitestRun(): boolean {
  const worker = vitestWorker();
  if (!worker || watched.has(worker)) return worker !== undefined;
  watched.add(worker);
  let { current } = worker;
  let at = startOfRun();
  Object.defineProperty(worker, 'current', {
    configurable: true,
    get: () => current,
    set(next: RunnerTask | undefined) {
      const file = current?.file;
      if (file && !next) record(worker, file, at);
      if (next?.file !== file) at = startOfRun();
      current = next;
    },
  });
  return true;
}

function record(worker: VitestWorker, file: RunnerTestFile, at: number): void {
  const declared = (test: RunnerTestCase): DeclaredTest => ({
    title: titleOf(test),
    namesake: namesakeOf(test),
    ending: endingOf(worker, test),
  });
  recordRun(file.filepath, () => ({
    runner: 'vitest',
    process: isMainThread ? process.ppid : process.pid,
    at,
    project: file.projectName ?? '',
    // A `describe` that throws leaves some of the tests, and no duration.
    tests: file.collectDuration === undefined ? undefined : testsOf(file).map(declared),
  }));
}

/** Vitest says "skip" alike for a skipped test, one that a filter left out, and one under a broken hook. */
function endingOf({ config, ctx }: VitestWorker, test: RunnerTestCase): TestEnding | undefined {
  const { file, result } = test;
  if (result?.state === 'pass') return 'passed';
  if (result?.state === 'fail') return 'failed';
  // It called `skip` itself.
  if (result && 'pending' in result) return 'skipped';
  const spec = ctx?.files?.find(({ filepath }) => filepath === file.filepath);
  const pattern = spec?.testNamePattern ?? config.testNamePattern;
  const { fullTestName = titleOf(test).join(' ') } = test as { fullTestName?: string };
  if (pattern && !fullTestName.match(pattern)) return undefined;
  if (result && hasBrokenSuite(test)) return 'failed';
  const picks = [
    spec?.testLocations,
    spec?.testIds,
    spec?.testNames,
    spec?.testTagsFilter,
    config.tagsFilter,
  ];
  const isPicking = (file as { containsOnly?: boolean }).containsOnly || picks.some((list) => list?.length);
  return isPicking ? undefined : 'skipped';
}

function hasBrokenSuite({ suite, file }: RunnerTask): boolean {
  const parent = suite ?? file;
  return Boolean(parent.result?.errors?.length) || (parent !== file && hasBrokenSuite(parent));
}
