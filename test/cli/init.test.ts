import { execFile, execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { starterDataset } from '../../src/calibration/setup/starter-dataset.js';
import { casesOf, startCli, workbench } from '../calibration/workbench.js';
import { installBuild, repository } from '../support/temp-project.js';

const manifest = (fields) => JSON.stringify(fields, null, 2);
const contentsOf = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [parentPath, name, readFileSync(join(parentPath, name), 'utf8')]);

test.each([
  [
    'Playwright',
    '@playwright/test',
    ['@playwright/test/cli.js', 'test'],
    { 'playwright.config.js': "export default { testDir: './e2e' };" },
    'module',
  ],
  ['Vitest', 'vitest', ['vitest/vitest.mjs', 'run'], {}, 'module'],
  [
    'Vitest, with another environment and no time for a judge,',
    'vitest',
    ['vitest/vitest.mjs', 'run'],
    {
      'vitest.config.ts':
        "export default { test: { environment: './absent.js', testTimeout: 1, hookTimeout: 1 } };",
    },
    'module',
  ],
  ['CommonJS Jest', 'jest', ['jest/bin/jest.js'], {}, undefined],
  ['ESM Jest', 'jest', ['jest/bin/jest.js'], {}, 'module'],
])(
  'in %s the example passes with a judge, and skips with a notice without one',
  async (_, runner, [script, ...args], files, type) => {
    const { cli, root, server } = await workbench(
      undefined,
      { decide: () => true },
      { ...files, 'package.json': manifest({ type, devDependencies: { [runner]: '*' } }) },
    );
    installBuild(root, [runner]);
    expect((await cli('init')).code).toBe(0);
    const runTests = async () => {
      const { stdout, stderr } = await promisify(execFile)(
        process.execPath,
        ['--experimental-vm-modules', join(root, 'node_modules', script), ...args],
        { cwd: root, env: { ...process.env, NO_COLOR: '1' } },
      );
      return stdout + stderr;
    };
    expect(await runTests()).toContain('1 passed');
    expect(server.requests).toHaveLength(1);
    rmSync(join(root, '.env'));
    const skipped = await runTests();
    expect(skipped).toContain('no judge is set up');
    expect(skipped).toContain('1 skipped');
  },
);

test('the starter dataset calibrates, and a second init changes nothing', async () => {
  const { cli, root, read } = await workbench(
    undefined,
    {},
    { 'package.json': manifest({ scripts: { test: 'jest' } }) },
  );
  await cli('init');
  expect(JSON.parse(read('package.json'))).toEqual({
    scripts: { test: 'jest', 'judge:calibrate': 'judge-lens calibrate' },
  });
  expect(read('tests/ai-judge/starter.json')).toContain('model-labelled');
  const first = contentsOf(root);
  expect((await cli('init')).stdout).not.toMatch(/^(created|edited)/m);
  expect(contentsOf(root)).toEqual(first);
  expect(JSON.parse((await cli('calibrate --json')).stdout)).toMatchObject({
    cases: 20,
    status: 'met',
    notices: [expect.stringContaining('only the starter cases')],
  });
});

test('after init, no gate is met until the project has labels of its own, which get their own file', async () => {
  const { cli, assert, read, server } = await workbench(undefined, {}, { 'package.json': '{}' });
  await cli('init');
  const gated = await cli('calibrate --min-accuracy 1%');
  expect(gated.code).toBe(2);
  expect(gated.stdout).toContain('--harvest tests/ai-judge/calibration.json');
  expect(server.requests).toHaveLength(0);

  await assert('mine', { botResponse: 'An apple.', rubric: ['Mentions apple'] });
  await cli('calibrate --harvest tests/ai-judge/calibration.json');
  expect((await cli('calibrate')).code).toBe(2);
  const report = JSON.parse((await cli('calibrate --confirm-all --min-accuracy 1% --json')).stdout);
  expect(report).toMatchObject({ datasets: ['tests/ai-judge/calibration.json'], cases: 1, status: 'met' });
  expect(read('tests/ai-judge/starter.json')).toBe(starterDataset());
});

test("the example test's case, harvested and confirmed, meets no gate", async () => {
  const { cli, assert, read } = await workbench(undefined, {}, { 'package.json': '{}' });
  await cli('init --runner vitest');
  const [userMessage, botResponse] = ['userMessage', 'botResponse'].map(
    (field) => new RegExp(`${field}: '(.*)'`).exec(read('tests/ai-judge/example.test.js'))[1],
  );
  await assert('example', { userMessage, botResponse, rubric: ['Mentions bicycles'] });
  await cli('calibrate --harvest tests/ai-judge/calibration.json');
  const gated = await cli('calibrate --confirm-all --min-accuracy 90%');
  expect(gated).toMatchObject({ code: 2, stdout: expect.stringContaining('no reviewed case of your own') });
});

test('the nightly workflow hands on the settings that a key can need', async () => {
  const { cli, read } = await workbench(undefined, {}, { 'package.json': '{}' });
  await cli('init');
  for (const name of ['ANTHROPIC_WORKSPACE_ID', 'JUDGE_API_KEY_HEADER'])
    expect(read('.github/workflows/judge-calibration.yml')).toContain(`${name}: \${{ vars.${name} }}`);
});

test("starter cases among the user's own are in no figure, and the file is left as it is", async () => {
  const { cases: starters } = JSON.parse(starterDataset());
  const [right, falsePass] = casesOf('pp fp');
  const sameReply = { ...right, input: { ...starters[0].input, userMessage: 'A question of my own' } };
  const files = {
    'tests/ai-judge/calibration.json': JSON.stringify({ cases: [...starters, right, falsePass] }),
    'unreviewed.json': JSON.stringify([...starters, { ...right, reviewed: false }]),
    'relabelled.json': JSON.stringify(starters.map((one) => ({ ...one, expected: 'fail', reviewed: true }))),
    'same-reply.json': JSON.stringify([sameReply]),
  };
  const { cli, read } = await workbench(undefined, {}, files);
  const report = async (args) => JSON.parse((await cli(`calibrate ${args} --json`)).stdout);

  expect(await report('--max-false-pass-rate 50%')).toMatchObject({
    cases: 2,
    status: 'failed',
    notices: [expect.stringContaining('leave out 20 starter cases')],
    reports: [{ accuracy: 0.5, falsePassRate: 1 }],
  });
  expect(await report('--limit 1')).toMatchObject({ reports: [{ results: [{ name: 'case-0' }] }] });
  expect(await report('unreviewed.json')).toMatchObject({ cases: 0, unreviewed: 1, status: 'unmeasured' });
  expect(await report('relabelled.json --max-false-pass 20')).toMatchObject({ status: 'unmeasured' });
  expect(await report('relabelled.json same-reply.json')).toMatchObject({ cases: 1 });
  for (const [file, text] of Object.entries(files)) expect(read(file)).toBe(text);
});

test("init overwrites nothing of the user's, and keeps the style of package.json", async () => {
  const mine = {
    'tests/ai-judge/calibration.json': '[]',
    'tests/ai-judge/example.test.js': '// mine',
    'config/aiJudge.config.js': 'export default {};',
    'vite.config.ts': 'export default {};',
    '.gitignore': '.env',
    '.github/workflows/judge-calibration.yml': '# mine',
  };
  const { cli, root, read } = await workbench(
    undefined,
    {},
    { ...mine, 'package.json': '\ufeff{\r\n\t"scripts": {\r\n\t\t"test": "vitest"\r\n\t}\r\n}\r\n' },
  );
  const others = () => contentsOf(root).filter(([, name]) => name !== 'package.json');
  const before = others();
  expect((await cli('init')).stdout).toContain(
    'Add test: { testTimeout: 300000, hookTimeout: 300000 } to vite.config.ts',
  );
  expect(others()).toEqual(before);
  expect(read('package.json')).toBe(
    '\ufeff{\r\n\t"scripts": {\r\n\t\t"test": "vitest",\r\n\t\t"judge:calibrate": "judge-lens calibrate"\r\n\t}\r\n}\r\n',
  );
});

test('init names the timeout that a config lacks, and a filter that may hide the example', async () => {
  const { cli, read } = await workbench(
    undefined,
    {},
    {
      'package.json': manifest({ devDependencies: { vitest: '*' } }),
      'vitest.config.ts': "export default { test: { include: ['src/**/*.test.ts'], testTimeout: 60000 } };",
    },
  );
  const { stdout } = await cli('init');
  expect(stdout).toContain('Add test: { hookTimeout: 300000 } to vitest.config.ts');
  expect(stdout).toContain('sets "include". If that leaves out tests/ai-judge/example.test.ts');
  expect(read('tests/ai-judge/example.test.ts')).toContain('timeout: 300000');
});

test('in a pnpm monorepo each package gets its files, and a workflow at the top', async () => {
  const { root, read } = await workbench(
    undefined,
    {},
    {
      '.git/HEAD': '',
      'pnpm-workspace.yaml': 'packages: [apps/*]',
      'package.json': manifest({ devDependencies: { vitest: '*', typescript: '*' } }),
      'apps/a/package.json': '{}',
      'apps/b/package.json': '{}',
    },
  );
  for (const app of ['a', 'b', 'a', 'b']) await startCli(join(root, 'apps', app), ['init']).done;
  expect((await startCli(join(root, 'apps/a'), ['init']).done).stdout).toContain('own .env (apps/a/.env)');
  expect(read('apps/b/vitest.config.mjs')).toContain('testTimeout: 300000, hookTimeout: 300000');
  expect(read('apps/b/tests/ai-judge/example.test.ts')).toContain('judge-lens/vitest');
  expect(readdirSync(join(root, '.github/workflows'))).toEqual([
    'judge-calibration-apps-b.yml',
    'judge-calibration.yml',
  ]);
  expect(read('.github/workflows/judge-calibration.yml')).toMatch(
    /vars.JUDGE_MODEL == ''.*::notice::.*pnpm install --frozen-lockfile\n +working-directory: "\."\n.*pnpm exec judge-lens calibrate --no-cache .*\n +working-directory: "apps\/a"/s,
  );
});

test("the editor's schema takes what the reader takes, and refuses a wrong label", () => {
  const schema = z.fromJSONSchema(
    JSON.parse(readFileSync(join(repository, 'dist/schemas/dataset.schema.json'), 'utf8')),
  );
  const [one] = casesOf('pp');
  const datasets = [
    JSON.parse(starterDataset()),
    [{ ...one, expected: 'FAIL', id: 1 }],
    [{ ...one, expected: true }],
    [{ ...one, expected: 'maybe' }],
    [{ expected: 'pass' }],
  ];
  expect(datasets.map((dataset) => schema.safeParse(dataset).success)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

test.each([
  ['no repository', false, undefined, '.env\n'],
  ['rules with no last line break', true, 'dist\r\nlogs', 'dist\r\nlogs\r\n.env\r\n'],
  ['a rule that a later one undoes', true, '.env*\n!.env\n', '.env*\n!.env\n.env\n'],
  ['a pattern that covers it', true, '*.env\n', '*.env\n'],
])('with %s, init leaves .env ignored', async (_, isRepository, rules, expected) => {
  const { cli, root, read } = await workbench(undefined, {}, rules ? { '.gitignore': rules } : {});
  if (isRepository) execFileSync('git', ['init', '-q'], { cwd: root });
  await cli('init');
  await cli('init');
  expect(read('.gitignore')).toBe(expected);
});

test('init says how to untrack a .env that Git already holds', async () => {
  const { cli, root } = await workbench();
  execFileSync('git', ['init', '-q'], { cwd: root });
  expect((await cli('init')).stdout).not.toContain('git rm');
  execFileSync('git', ['add', '--force', '.env'], { cwd: root });
  expect((await cli('init')).stdout).toContain('git rm --cached .env');
});
