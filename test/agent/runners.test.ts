import { execFile } from 'node:child_process';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { placeOf } from '../../src/calibration/recorded.js';
import { rowOf } from '../../src/report/rows.js';
import { readResults } from '../../src/store/results.js';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, installBuild } from '../support/temp-project.js';

let server: Awaited<ReturnType<typeof startJudgeServer>>;
beforeAll(async () => void (server = await startJudgeServer()));
afterAll(() => server.close());

const evalOf = (rubric: string) => `runAgentEval({
  agent: () => ({ text: 'It leaves from the pier.', toolCalls: [{ name: 'getSailing', input: { day: 1 } }] }),
  judge: judgeModel(),
  run: async (t) => {
    await t.send('Where from?');
    t.calledTool('getSailing', { input: { day: 1 } });
    t.judge.rubric('${rubric}');
  },
})`;
const imports = "import { judgeModel, runAgentEval } from 'judge-lens/agent';";
const suite = `
test('good', async () => { await ${evalOf('Names the pier')}; });
test('bad', async () => { await ${evalOf('Names the fare')}; });
`;

/** None of these projects has `ai` installed. */
async function run(file: string, source: string, packages: string[], args: string[]) {
  const project = createProject({ [file]: source });
  onTestFinished(project.remove);
  installBuild(project.root, packages);
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VITEST'));
  const env = { ...Object.fromEntries(inherited), ...server.env, NO_COLOR: '1' };
  const ended = await new Promise<{ code: unknown; output: string }>((resolve) =>
    execFile(process.execPath, args, { cwd: project.root, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    ),
  );
  return { ...ended, results: readResults(project.root) };
}

test.each([
  ['vitest', 'a.test.js', `${imports} import { test } from 'vitest';`, 'vitest', 'vitest/vitest.mjs run'],
  [
    'playwright',
    'a.spec.js',
    `${imports} import { test } from '@playwright/test';`,
    '@playwright/test',
    '@playwright/test/cli.js test',
  ],
  [
    'jest',
    'a.test.cjs',
    "const { judgeModel, runAgentEval } = require('judge-lens/agent');",
    'jest',
    'jest/bin/jest.js',
  ],
])('%s: each check is recorded with its test and line', async (runner, file, header, name, command) => {
  const { code, output, results } = await run(
    file,
    header + suite,
    [name],
    `node_modules/${command}`.split(' '),
  );
  expect(output).toContain(`t.judge.rubric: Names the fare (${file}:17)`);
  expect(output).toMatch(/1 passed/);
  expect(code).toBe(1);
  expect(results).toMatchObject([
    { runner, file, title: ['good'], outcome: 'pass', matcher: 'calledTool' },
    { runner, file, title: ['good'], outcome: 'pass', matcher: 'judge.rubric' },
    { runner, file, title: ['bad'], outcome: 'pass' },
    { runner, file, title: ['bad'], outcome: 'fail' },
  ]);
  expect(results.map(({ sites }) => sites[0]!.line)).toEqual([7, 8, 16, 17]);
  expect(results.map(placeOf)).toEqual([7, 8, 16, 17].map((line) => `${file}:${line}`));
  expect(rowOf(results[1]!, { key: '', folder: '', stale: false }).line).toBe(8);
});

test('a plain script passes, and fails if runAgentEval is not awaited', async () => {
  const awaited = await run('eval.js', `${imports} await ${evalOf('Names the pier')};`, [], ['eval.js']);
  expect(awaited).toMatchObject({
    code: 0,
    results: Array(2).fill({ runner: 'script', file: 'eval.js', outcome: 'pass' }),
  });
  const forgotten = await run('eval.js', `${imports} ${evalOf('Names the pier')};`, [], ['eval.js']);
  expect(forgotten).toMatchObject({
    code: 1,
    output: expect.stringContaining('runAgentEval was not awaited'),
  });
});

test('a file that is saved while it runs is not recorded as the source that ran', async () => {
  const edits = `import { appendFileSync } from 'node:fs';
    await new Promise((resolve) => setTimeout(resolve, 50));
    appendFileSync('eval.js', '// edited');`;
  const { results } = await run(
    'eval.js',
    `${imports} ${edits} await ${evalOf('Names the pier')};`,
    [],
    ['eval.js'],
  );
  expect(results[0]!.sites[0]!.snapshot).toBe('edited-during-run');
});
