import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { readSnapshot } from '../../src/store/source-snapshots.js';
import { createProject, installBuild } from '../support/temp-project.js';
import { type Runner, runnerPackages, runRunner } from './run-runner.js';
import {
  configWithProvider,
  dummyKey,
  failingCases,
  images,
  passingCases,
  prelude,
  startScriptedJudge,
} from './shared-cases.js';

const folder = 'my café (v2)';

const setups: { runner: Runner; type: string; file: string; header: string; env?: Record<string, string> }[] =
  [
    {
      runner: 'playwright',
      type: 'module',
      file: 'tests/ferry.spec.ts',
      header: `import { test, expect } from 'judge-lens/playwright'; import { judgeResponse } from 'judge-lens'; const suite: typeof test.describe = test.describe;`,
    },
    {
      runner: 'playwright',
      type: 'commonjs',
      file: 'tests/ferry.spec.ts',
      header: `import { test, expect as base, mergeExpects } from '@playwright/test'; import { expect as judging } from 'judge-lens/playwright'; import { judgeResponse } from 'judge-lens'; const expect = mergeExpects(base, judging); const suite = test.describe;`,
    },
    {
      runner: 'vitest',
      type: 'module',
      file: 'tests/ferry.test.ts',
      header: `import { test, expect, describe as suite } from 'vitest'; import 'judge-lens/vitest'; import { judgeResponse } from 'judge-lens';`,
    },
    {
      runner: 'jest',
      type: 'commonjs',
      file: 'tests/ferry.test.js',
      header: `require('judge-lens/jest'); const { judgeResponse } = require('judge-lens'); const suite = describe;`,
    },
    {
      runner: 'jest',
      type: 'module',
      file: 'tests/ferry.test.js',
      header: `import 'judge-lens/jest'; import { judgeResponse } from 'judge-lens'; const suite = describe;`,
      env: { NODE_OPTIONS: '--experimental-vm-modules' },
    },
  ];

describe.each(setups)(
  '$runner in a $type package, behind a symlink',
  ({ runner, type, file, header, env }) => {
    const spec = header + prelude + passingCases + failingCases;
    const lineOf = (marker: string) =>
      spec.split('\n').findIndex((line) => line.endsWith(`// ${marker}`)) + 1;
    const project = createProject();
    const root = join(project.root, folder);
    const resultsOf = (title: string) =>
      readResults(root)
        .filter((result) => result.title.at(-1) === title)
        .sort((a, b) => a.ordinal - b.ordinal);
    let server: Awaited<ReturnType<typeof startScriptedJudge>>;
    let run: Awaited<ReturnType<typeof runRunner>>;

    beforeAll(async () => {
      const files = {
        'package.json': JSON.stringify({ type, jest: { testTimeout: 60_000 } }),
        'playwright.config.js': '',
        'vitest.config.mjs': 'export default { test: { testTimeout: 60_000 } };',
        'config/aiJudge.config.ts': configWithProvider,
        'assets/golden.gif': images.gif,
        'tests/beside.png': images.png,
        'tests/twice.png': images.png,
        'twice.png': images.png,
        [file]: spec,
      };
      for (const [path, content] of Object.entries(files)) project.write(join(folder, path), content);
      installBuild(root, runnerPackages[runner]);
      symlinkSync(root, join(project.root, 'link'), 'junction');
      server = await startScriptedJudge();
      run = await runRunner(runner, join(project.root, 'link'), { ...server.env, ...env });
    }, 300_000);

    afterAll(async () => {
      await server.close();
      project.remove();
    });

    const passing = [...passingCases.matchAll(/test\('(.+?)'/g)].map(([, title]) => title!);
    test.each([...passing, 'bystander'])('passes: %s', (title) => {
      expect(run.test(title)).toMatchObject({ passed: true, errors: '' });
    });

    test('a failure gives the score, what was unmet and each requirement, at the line of the test', () => {
      const { passed, errors } = run.test('fails');
      expect(passed).toBe(false);
      expect(errors).toContain(
        'Received: fail (score 67)\nUnmet: Mentions bicycles\n  ✓ Says noon — It says so.',
      );
      expect(errors).toContain('  ✗ Mentions bicycles — It does not say so.\nJudge: test-judge, replayed');
      expect(errors).toContain(`${file}:${lineOf('fails here')}:`);
      expect(run.exitCode).toBe(1);
      expect(resultsOf('fails')).toMatchObject([{ outcome: 'fail', verdict: { score: 67 } }]);
    });

    test('a server that always gives 500 fails the test under .not, and the material is recorded', () => {
      const { passed, errors } = run.test('judge error under not');
      expect(passed).toBe(false);
      expect(errors).toContain('not.toPassRubric could not be judged');
      expect(errors).toContain(`${file}:${lineOf('errors here')}:`);
      expect(resultsOf('judge error under not')).toMatchObject([
        {
          outcome: 'error',
          negated: true,
          error: { code: 'SERVER_ERROR', input: { botResponse: 'About errors' } },
        },
      ]);
    });

    test('a key that the server echoes is in no message, attachment or file', () => {
      expect(run.test('echoed key').errors).toContain('JUDGE_API_KEY');
      const stored = readdirSync(join(root, '.judge'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
      expect(JSON.stringify([stored, run, readFileSync(join(root, 'report.json'), 'utf8')])).not.toContain(
        dummyKey,
      );
    });

    test.each([
      ['forgotten await', 'toPassRubric'],
      ['forgotten await that finishes in time', 'toScoreAtLeast'],
      ['forgotten await on a wrapper', 'toPassRubric'],
    ])('%s fails that same test and names the check', (title, matcher) => {
      expect(run.test(title)).toMatchObject({
        passed: false,
        errors: expect.stringContaining(`${matcher} was not awaited`),
      });
      expect(resultsOf(title)[0]).toMatchObject({ matcher, outcome: 'error' });
    });

    test('a forgotten await is shown at its line', () => {
      expect(run.test('forgotten await').errors).toContain(`${file}:${lineOf('forgotten here')}:`);
    });

    test('a judgement left running by a failed test is cancelled, and not called forgotten', () => {
      expect(run.test('one of two fails').errors).toContain('Unmet: Mentions bicycles');
      expect(run.test('one of two fails').errors).not.toContain('not awaited');
      expect(resultsOf('one of two fails')).toMatchObject([
        { outcome: 'fail' },
        { error: { code: 'CANCELLED' } },
      ]);
    });

    test('each assertion is recorded with its test, its line and the source that ran', () => {
      const results = resultsOf('passes');
      const common = {
        file,
        runner,
        title: ['ferry', 'passes'],
        matcher: 'toPassRubric',
        outcome: 'pass',
        run: results[0]!.run,
      };
      expect(results).toMatchObject([
        { ...common, ordinal: 0, negated: false, sites: [{ file, line: lineOf('first') }] },
        {
          ...common,
          ordinal: 1,
          negated: true,
          sites: [{ file, line: lineOf('second') }],
          verdict: { pass: false },
        },
      ]);
      expect(readSnapshot(root, results[0]!.sites[0]!.snapshot!)).toBe(spec);
    });

    test("a verdict is visible from the test's line through a wrapper and through .resolves", () => {
      expect(resultsOf('wrapper')[0]!.sites.map(({ line }) => line)).toEqual([
        lineOf('in wrapper'),
        lineOf('calls wrapper'),
      ]);
      expect(resultsOf('resolves')[0]!.sites).toMatchObject([{ file, line: lineOf('resolves') }]);
    });

    test('judgements side by side keep the order of their calls', () => {
      expect(resultsOf('side by side').map(({ verdict }) => verdict!.input.botResponse)).toEqual([
        'About third',
        'About fourth',
        'The ferry leaves at noon from pier two.',
      ]);
    });

    test('a finished verdict and a new threshold cost no call, and three samples cost three', () => {
      expect(server.promptsFor('once')).toHaveLength(1);
      expect(server.promptsFor('test-judge').filter((prompt) => prompt.includes('bicycles'))).toHaveLength(1);
      expect(server.promptsFor('wobbly')).toHaveLength(3);
      expect(resultsOf('finished verdicts').map(({ verdict }) => verdict!.input.minScore)).toEqual([
        60, 67, 68, 100,
      ]);
    });

    test('toMatchImage tells a reference from a rubric, and drops no rubric', () => {
      expect(resultsOf('images').map(({ verdict }) => verdict!.input)).toMatchObject([
        { image: expect.stringMatching(/\.png$/), rubric: 'Shows a ferry' },
        { referenceImage: expect.stringMatching(/\.gif$/), strict: true },
        { image: expect.stringMatching(/\.png$/), rubric: ['Is sharp', 'Shows water'] },
      ]);
    });

    test("the config file's provider is the one that judged", () => {
      expect(resultsOf('own provider')[0]!.verdict).toMatchObject({
        judge: 'house/judge',
        criteria: [{ why: 'The house agrees.' }],
      });
    });
  },
);
