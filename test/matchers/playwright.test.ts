import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { runRunner } from './run-runner.js';
import { prelude, slowMs, startScriptedJudge } from './shared-cases.js';
import { useRun } from './use-run.js';

const header = `
import { test, expect as base } from '@playwright/test';
import { judgeMatchers } from 'judge-lens/playwright';
const expect = base.extend(judgeMatchers);
`;

const spec = `${header}${prelude}
test('attached', async () => {
  await expect(good).toPassRubric();
  await expect(good).toPassRubric();
});
test('polls', async () => {
  let attempt = 0;
  await expect.poll(() => (attempt++ < 2 ? partial : good), { intervals: [1], timeout: 60_000 }).toPassRubric(); // polls
  await expect(async () => {
    await expect(attempt++ < 5 ? partial : good).toPassRubric();
  }).toPass({ intervals: [1] });
});
test('through a matcher of my own', async () => {
  const mine = base.extend({
    async toBeOnTime(botResponse) {
      return await judgeMatchers.toPassRubric.call(this, { botResponse, rubric: ['Says noon'] });
    },
  });
  await mine('At noon.').toBeOnTime();
});
test.describe('with little time', () => {
  test.describe.configure({ timeout: ${slowMs - 500} });
  test.beforeAll(async () => {
    test.setTimeout(${slowMs - 1000});
    await expect(unique('setup', 'slow')).toPassRubric();
    await sleep(100);
  });
  test('slow judge', async () => {
    const first = expect(unique('one', 'slow')).toPassRubric();
    await expect(good).toPassRubric();
    await Promise.all([first, expect(unique('two', 'slow')).toPassRubric()]);
    await sleep(100);
  });
  test('slow test', async () => {
    await expect(good).toPassRubric();
    await sleep(60_000);
  });
});
test('soft', async () => {
  for (const word of ['dogs', 'cats']) await expect.soft({ ...good, rubric: ['Allows ' + word] }).toPassRubric();
  await expect.soft(unique('soft', 'garbled')).not.toPassRubric();
  await expect(good).toPassRubric();
});
test.describe('hooks', () => {
  test.afterEach(() => {
    expect(good).toPassRubric();
  });
  test('forgotten in afterEach', () => {});
});
test.describe('retries', () => {
  test.describe.configure({ retries: 1 });
  test('retried', async () => {
    await expect(good).toPassRubric();
    if (test.info().retry === 0) await expect(partial).toPassRubric();
  });
});
`;

describe('Playwright, with its own test', () => {
  const run = useRun('playwright', { 'playwright.config.js': '', 'ferry.spec.js': spec });

  test('the text is attached on a pass too, and says what the judge cost or that it was replayed', () => {
    const { passed, attachments } = run.test('attached');
    expect(passed).toBe(true);
    expect(attachments).toEqual([
      expect.stringMatching(
        /Received: pass \(score 100\)\n {2}✓ Says noon[^]*Judge: test-judge, 1 call, [\d.]+ s, \d+ tokens in, \d+ out$/,
      ),
      expect.stringMatching(/Judge: test-judge, replayed/),
    ]);
  });

  test('the attempts of expect.poll and toPass leave one result each, at their line', () => {
    expect(run.test('polls')).toMatchObject({ passed: true });
    expect(run.resultsOf('polls')).toMatchObject([
      {
        outcome: 'pass',
        ordinal: 0,
        sites: [{ line: spec.split('\n').findIndex((line) => line.endsWith('// polls')) + 1 }],
      },
      { outcome: 'pass', ordinal: 1 },
    ]);
  });

  test("a user's matcher can call ours", () => {
    expect(run.test('through a matcher of my own')).toMatchObject({ passed: true });
  });

  test('judging time does not eat the timeout, in a hook or side by side', () => {
    expect(run.test('slow judge')).toMatchObject({ passed: true, errors: '' });
  });

  test('the timeout runs again after judging', () => {
    expect(run.test('slow test').errors).toMatch(/Test timeout of \d+ms exceeded/);
  });

  test('soft failures and errors fail the test, which goes on', () => {
    const { passed, errors } = run.test('soft');
    expect(passed).toBe(false);
    expect(errors).toMatch(/Unmet: Allows dogs[^]*Unmet: Allows cats[^]*could not be judged/);
    expect(run.resultsOf('soft').map(({ outcome, soft }) => [outcome, soft])).toEqual([
      ['fail', true],
      ['fail', true],
      ['error', true],
      ['pass', false],
    ]);
  });

  test('an await forgotten in a hook fails the test', () => {
    expect(run.test('forgotten in afterEach')).toMatchObject({
      passed: false,
      errors: expect.stringContaining('toPassRubric was not awaited'),
    });
  });

  test("a retry replaces the first attempt's results", () => {
    expect(run.resultsOf('retried')).toMatchObject([{ outcome: 'pass', previous: { outcome: 'pass' } }]);
  });
});

describe('Playwright, stopped while it judges', () => {
  const run = useRun('playwright', {
    'playwright.config.js': 'export default { fullyParallel: true, workers: 2, maxFailures: 1 };',
    'ferry.spec.js': `${header}${prelude}
      import { existsSync, writeFileSync } from 'node:fs';
      test('judging', async () => {
        const judging = expect(unique('ever', 'hung')).toPassRubric();
        writeFileSync('begun', '');
        await judging;
      });
      test('stops the run', async () => {
        await expect.poll(() => existsSync('begun'), { timeout: 25_000 }).toBe(true);
        throw new Error('Stop.');
      });`,
  });

  test('the test does not pass, and is not blamed for a forgotten await', () => {
    expect(run.test('judging').passed).toBe(false);
    expect(run.resultsOf('judging')).toMatchObject([
      {
        outcome: 'error',
        error: { message: 'toPassRubric was cancelled, because the run was interrupted.' },
      },
    ]);
  });
});

describe('eight Playwright workers on overlapping cases, in two projects', () => {
  const words = ['ash', 'elm', 'oak', 'fir'];
  const project = createProject({
    'playwright.config.js': `export default { fullyParallel: true, workers: 8, repeatEach: 2, timeout: 120_000, projects: [{ name: 'wide' }, { name: 'narrow' }] };`,
    'apps/a/package.json': '{ "type": "module" }',
    'apps/a/.env': 'JUDGE_MODEL=judge-of-a',
    'apps/a/trees.spec.js': `${header}
      for (const word of ${JSON.stringify(words)}) test(word, async () => {
        await Promise.all(${JSON.stringify(words)}.map((other) => {
          const assertion = expect({ botResponse: 'An ' + other, rubric: ['Says ' + word] });
          return (other === word ? assertion : assertion.not).toPassRubric();
        }));
      });`,
  });
  let server: Awaited<ReturnType<typeof startScriptedJudge>>;
  beforeAll(async () => {
    installBuild(project.root, ['@playwright/test']);
    server = await startScriptedJudge();
  });
  afterAll(async () => {
    await server.close();
    project.remove();
  });

  test("every verdict is right, and is kept in the test file's own package under its own judge", async () => {
    const run = await runRunner('playwright', project.root, { JUDGE_GATEWAY_BASE_URL: server.url });
    expect(run.tests.map(({ passed }) => passed)).toEqual(Array(16).fill(true));
    const results = readResults(`${project.root}/apps/a`);
    expect(results).toHaveLength(64);
    expect(
      new Set(results.map(({ file, outcome, verdict }) => `${file} ${outcome} ${verdict!.judge}`)),
    ).toEqual(new Set(['trees.spec.js pass judge-of-a']));
    expect(new Set(results.map(({ variant }) => variant))).toEqual(
      new Set(['wide', 'narrow', 'wide repeat 1', 'narrow repeat 1']),
    );
    expect(readResults(project.root)).toEqual([]);
  }, 300_000);
});
