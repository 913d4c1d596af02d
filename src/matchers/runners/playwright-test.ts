import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { performance } from 'node:perf_hooks';
import type { TestInfo, TestInfoError } from '@playwright/test';
import { variantText } from '../../records/variant.js';
import { remove, type RunnerTest, sharedState } from './runner-test.js';

/** Playwright's `test`, as far as it is needed here. */
export interface PlaywrightApi {
  info(): unknown;
}

/** Without these private fields, a hook gets the test's time limit, and judging runs on until the worker stops. */
interface Info extends TestInfo {
  _timeoutManager?: { _running?: { slot?: { timeout: number } } };
  _onDidFinishTestFunctionCallbacks?: Set<() => void>;
  _interruptedPromise?: { isDone(): boolean };
}

const held = sharedState('playwright-held', () => new WeakSet<TestInfoError>());
/** The tests whose status says `failed` only because a failure is held. */
const marked = sharedState('playwright-marked', () => new WeakSet<TestInfo>());
let loaded: PlaywrightApi | undefined;

/** Playwright throws if a second copy is loaded, so the one that runs the test is looked up instead. */
function loadedApi(): PlaywrightApi | undefined {
  if (loaded || process.env.TEST_WORKER_INDEX === undefined) return loaded;
  const { cache } = createRequire(import.meta.url);
  const path = Object.keys(cache).find((key) => /[\\/]playwright[\\/]lib[\\/]index\.js$/.test(key));
  loaded = path ? (cache[path]?.exports as { test?: PlaywrightApi }).test : undefined;
  return loaded;
}

/** The running Playwright test, if there is one. */
export function playwrightTest(api?: PlaywrightApi): RunnerTest | undefined {
  const info = runningInfo(api);
  if (!info) return undefined;
  const [specFile = '', ...title] = info.titlePath;
  // `info.file` is where `test()` was called, which can be a module that several specs share.
  const spec = resolve(info.config.rootDir, specFile);
  return {
    runner: 'playwright',
    identity: info,
    path: specFile && existsSync(spec) ? spec : info.file,
    title,
    variant: variantText({ project: info.project.name, repeat: info.repeatEachIndex }),
    attach: (name, body) => info.attach(name, { body, contentType: 'text/plain' }),
    pauseTimeout: () => pauseTimeout(info),
    expectNoFailure() {
      if (info.expectedStatus === 'failed') info.expectedStatus = 'passed';
    },
    holdFailure(error, onEnd) {
      info._onDidFinishTestFunctionCallbacks?.add(() => onEnd(endingOf(info)));
      return holdFailure(info, error);
    },
  };
}

export function runningInfo(api: PlaywrightApi | undefined = loadedApi()): Info | undefined {
  try {
    return api?.info() as Info | undefined;
  } catch {
    // Its `expect` also works outside any test, as in a global setup.
    return undefined;
  }
}

/** `status` cannot tell, since a held failure has set it. */
function endingOf(info: Info): 'passed' | 'failed' | 'interrupted' {
  if (!info.errors.every((error) => held.has(error))) return 'failed';
  return info._interruptedPromise?.isDone() ? 'interrupted' : 'passed';
}

/** No public hook runs at the end of a test that we did not declare, so the failure is entered ahead of time. */
function holdFailure(info: Info, { message, stack }: Error): () => void {
  const entry = { message, stack };
  held.add(entry);
  info.errors.push(entry);
  if (info.status === 'passed') {
    info.status = 'failed';
    marked.add(info);
  }
  return () => {
    remove(info.errors, entry);
    if (info.errors.length > 0 || !marked.delete(info)) return;
    info.status = info.expectedStatus === 'skipped' ? 'skipped' : endingOf(info);
  };
}

function pauseTimeout(info: Info): () => void {
  // `setTimeout` acts on the running hook or fixture, while `timeout` always reads the test's own limit.
  const runningSlot = (): { timeout: number } => info._timeoutManager?._running?.slot ?? info;
  const slot = runningSlot();
  const { timeout } = slot;
  const start = performance.now();
  info.setTimeout(0);
  return () => {
    const limit = slot.timeout || timeout;
    if (limit > 0 && runningSlot() === slot) info.setTimeout(limit + Math.ceil(performance.now() - start));
  };
}
