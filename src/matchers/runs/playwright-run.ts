import { createRequire } from 'node:module';
import type { TestInfo } from '@playwright/test';
import type { DeclaredTest, FileRun, TestEnding } from '../../records/file-run.js';
import { variantText } from '../../records/variant.js';
import { realPathOf } from '../call-sites.js';
import { runningInfo } from '../runners/playwright-test.js';
import { sharedState } from '../runners/runner-test.js';
import { recordRun, startOfRun } from './record-run.js';

interface TestCase {
  id: string;
  expectedStatus: string;
  titlePath(): string[];
}

interface Suite {
  _type: string;
  _requireFile: string;
  _deepClone: (this: Suite) => Suite;
  allTests(): TestCase[];
}

/** What a worker tells the main process. */
interface Message {
  params?: { method?: string; params?: { testId?: string; status?: string } };
}

interface Spec {
  at: number;
  /** By id. */
  tests: Map<string, DeclaredTest>;
}

/** The spec files that Playwright has loaded in this process, by their real paths. */
export const playwrightSpecs = sharedState('playwright-specs', () => new Map<string, Spec>());
const watch = sharedState('playwright-watch', () => ({ hasBegun: false }));

/**
 * Fixtures miss a skipped test, a broken `beforeAll`, and any `test` but ours. So this watches for the copy of a
 * file's tests that Playwright makes for each job, and for what a worker reports of them.
 */
export function watchPlaywrightRun(): void {
  const suites = watch.hasBegun ? undefined : suitePrototype();
  if (!suites) return;
  watch.hasBegun = true;
  const isWorker = process.env.TEST_WORKER_INDEX !== undefined && process.send !== undefined;
  const { _deepClone: clone } = suites;
  suites._deepClone = function (): Suite {
    const copy = clone.call(this);
    if (this._type === 'file') noteCopy(realPathOf(this._requireFile), copy, isWorker);
    return copy;
  };
  if (isWorker) watchWorker();
  else process.on('exit', recordUnsent);
}

function suitePrototype(): Suite | undefined {
  type Exports = { Suite?: { prototype: Partial<Suite> }; test?: Exports } | undefined;
  const found = Object.entries(createRequire(import.meta.url).cache)
    .filter(([path]) => /[\\/]playwright[\\/]lib[\\/]common[\\/](index|test)\.js$/.test(path))
    .map(([, module]) => module?.exports as Exports)
    .map((exports) => (exports?.Suite ?? exports?.test?.Suite)?.prototype);
  return found.find((prototype): prototype is Suite => prototype?._deepClone !== undefined);
}

function noteCopy(path: string, copy: Suite, isWorker: boolean): void {
  const known = playwrightSpecs.get(path);
  const spec = known ?? { at: startOfRun(), tests: new Map<string, DeclaredTest>() };
  playwrightSpecs.set(path, spec);
  const declared = known ? [] : copy.allTests().map((test) => ({ test, title: test.titlePath().slice(1) }));
  // By then its tests have their ids, and a worker's copy has only those of the job.
  queueMicrotask(() => {
    for (const { test, title } of declared)
      spec.tests.set(test.id, { title, ending: test.expectedStatus === 'skipped' ? 'skipped' : undefined });
    // Any that the worker does not get to was stopped by a failure. If another worker runs it, that record is newer.
    for (const { id } of isWorker ? copy.allTests() : []) {
      const test = spec.tests.get(id);
      if (test) test.ending ??= 'failed';
    }
  });
}

function watchWorker(): void {
  let info: TestInfo | undefined;
  const send = process.send?.bind(process) as (...args: unknown[]) => boolean;
  process.send = (message: Message | undefined, ...rest: unknown[]): boolean => {
    const { method, params: { testId = '', status } = {} } = message?.params ?? {};
    if (method === 'testBegin') info = runningInfo() ?? info;
    for (const { tests } of method === 'testEnd' ? playwrightSpecs.values() : []) {
      const test = tests.get(testId);
      if (test) test.ending = endingOf(status);
    }
    return send(message, ...rest);
  };
  process.on('exit', () => {
    if (!info) return;
    const place = { process: process.ppid, ...projectsOf(info) };
    for (const [path, { at, tests }] of playwrightSpecs)
      recordRun(path, () => ({ runner: 'playwright', at, ...place, tests: [...tests.values()] }));
  });
}

function endingOf(status: string | undefined): TestEnding {
  return status === 'passed' || status === 'skipped' ? status : 'failed';
}

/** A worker serves one repeat of one project. */
function projectsOf({ project, repeatEachIndex, config }: TestInfo): Pick<FileRun, 'project' | 'projects'> {
  const nameOf = (name: string, repeat: number): string => variantText({ project: name, repeat }) ?? '';
  return {
    project: nameOf(project.name, repeatEachIndex),
    projects: config.projects.flatMap(({ name, repeatEach }) =>
      Array.from({ length: repeatEach }, (_, repeat) => nameOf(name, repeat)),
    ),
  };
}

/** No worker hears of a file whose tests are all skipped, or that did not load. */
function recordUnsent(): void {
  for (const [path, { at, tests }] of playwrightSpecs) {
    const declared = tests.size > 0 ? [...tests.values()] : undefined;
    if (!declared || declared.some(({ ending }) => ending))
      recordRun(path, () => ({ runner: 'playwright', process: process.pid, at, tests: declared }));
  }
}
