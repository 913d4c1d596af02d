import { expect, onTestFinished, test } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { runnerPackages, runRunner } from './run-runner.js';
import { prelude, startScriptedJudge } from './shared-cases.js';

const spec = (header: string, beforeEach: string) => `${header}${prelude}
const isDown = Boolean(process.env.BOT_IS_DOWN);
const twice = async () => { await checkFerry(good); await checkFerry(good); };
test('throws first', async () => { if (isDown) throw new Error('down'); await twice(); });
test('throws afterwards', async () => { await twice(); if (isDown) throw new Error('down'); });
test('never judges', () => { if (isDown) throw new Error('down'); });
(isDown ? test.skip : test)('is skipped', twice);
const fixed = test.extend?.({ bot: [async ({}, use) => { if (isDown) throw new Error('down'); await use(1); }, { auto: true }] });
(fixed ?? test)('fails in a fixture', async () => { if (isDown) throw new Error('down'); await checkFerry(good); });
${beforeEach.replace('beforeEach', 'describe')}('hooked', () => {
  ${beforeEach}(() => { if (isDown) throw new Error('down'); });
  test('fails in a hook', twice);
});
`;

test.each([
  [
    'playwright',
    {
      'playwright.config.js': '',
      'a.spec.ts': spec(`import { expect, test } from 'judge-lens/playwright';`, 'test.beforeEach'),
    },
  ],
  [
    'vitest',
    {
      'a.test.ts': spec(
        `import { beforeEach, describe, expect, test } from 'vitest'; import 'judge-lens/vitest';`,
        'beforeEach',
      ),
    },
  ],
  ['jest', { 'package.json': '{}', 'a.test.js': spec(`require('judge-lens/jest');`, 'beforeEach') }],
] as const)(
  'in %s, a test that fails before its first assertion leaves no old pass',
  async (runner, files) => {
    const project = createProject(files);
    const server = await startScriptedJudge();
    onTestFinished(project.remove);
    onTestFinished(() => server.close());
    installBuild(project.root, runnerPackages[runner]);
    const outcomes = () =>
      readResults(project.root)
        .map(({ title, outcome, error }) =>
          [title.at(-1), outcome, error?.message].filter(Boolean).join(': '),
        )
        .sort();

    expect((await runRunner(runner, project.root, server.env)).exitCode).toBe(0);
    expect(outcomes().filter((line) => line.endsWith(': pass'))).toHaveLength(9);

    await runRunner(runner, project.root, { ...server.env, BOT_IS_DOWN: '1' });
    expect(outcomes()).toEqual([
      'fails in a fixture: error: The test failed before it reached this assertion.',
      'fails in a hook: error: The test failed before it reached this assertion.',
      'is skipped: pass',
      'is skipped: pass',
      'throws afterwards: pass',
      'throws afterwards: pass',
      'throws first: error: The test failed before it reached this assertion.',
    ]);
  },
  150_000,
);
