import { runnerPackages, runRunner } from '../matchers/run-runner.js';
import { lastMessageOf } from '../support/judge-server.js';
import { installBuild } from '../support/temp-project.js';
import { expect, test } from './fixtures.js';
import { read } from './specs.js';

const rejudge = /^Re-judge$/;
const dataset = 'tests/ai-judge/calibration.json';

/** The test judge meets a requirement when the response holds its last word. */
const specOf = (head: string, group: string, options = '') => `${head}
const ask = async (question) => \`About "\${question}": we open at nine and close at six.\`;
const rubric = ['Opens at nine', 'Closes at six', 'Is closed on Sunday'];

${group}('the shop (front desk)', () => {
  test('hours', ${options}async () => {
    await expect({ botResponse: await ask('times'), rubric }).toPassRubric();
  });
  test('hours on holidays', async () => {
    await expect({ botResponse: await ask('Easter'), rubric: ['Names Easter'] }).toPassRubric();
  });
});
`;

const jestConfig = { setupFilesAfterEnv: ['judge-lens/jest'] };
const vmModules = '--experimental-vm-modules';
const projects = [
  {
    name: 'Jest project',
    runner: 'jest',
    file: 'tests/shop.test.js',
    spec: specOf('', 'describe'),
    files: { 'package.json': JSON.stringify({ jest: jestConfig }) },
  },
  {
    name: 'Jest project of ES modules',
    runner: 'jest',
    file: 'tests/shop.test.js',
    spec: specOf("import 'judge-lens/jest';", 'describe'),
    env: { NODE_OPTIONS: vmModules },
    files: {
      'package.json': JSON.stringify({
        type: 'module',
        scripts: { test: `NODE_OPTIONS=${vmModules} jest` },
        jest: { transform: {} },
      }),
    },
  },
  {
    name: 'Playwright project',
    runner: 'playwright',
    file: 'e2e/shop.spec.ts',
    spec: specOf(
      "import { test } from '@playwright/test';\nimport { expect } from 'judge-lens/playwright';",
      'test.describe',
      "{ tag: '@smoke' }, ",
    ),
    files: { 'playwright.config.ts': "export default { testDir: 'e2e', projects: [{ name: 'desktop' }] };" },
  },
] as const;

for (const { name, runner, file, spec, files, ...rest } of projects) {
  test(`a ${name} is run, re-judged, run again from the editor, harvested and labelled`, async ({
    editor,
    project,
    judge,
  }) => {
    for (const [path, text] of Object.entries({ ...files, [file]: spec })) project.write(path, text);
    installBuild(project.root, runnerPackages[runner]);
    const env = { TEST_WORKER_INDEX: undefined, ...('env' in rest && rest.env) };
    const passes = async () => {
      const { tests, output } = await runRunner(runner, project.root, env);
      expect(tests, output).toHaveLength(2);
      return tests.map(({ passed }) => passed);
    };
    const expectVerdicts = (...verdicts: string[]) => expect.poll(() => editor.verdicts()).toEqual(verdicts);
    const holidays = '✓ 100 · 1/1 met';
    await editor.open(project.root);
    await editor.openFile(file);

    await test.step('a run shows on its lines and in Problems', async () => {
      expect(await passes()).toEqual([false, true]);
      await expectVerdicts('✗ 67 · 2/3 met', holidays);
      await editor.command('View: Toggle Problems');
      await expect(editor.problems).toHaveText([/Is closed on Sunday/]);
    });

    await test.step('an edited rubric is re-judged, and the next run agrees without a call', async () => {
      await editor.replaceWord('const rubric', 'Sunday', 'some times');
      await expectVerdicts('↻ Stale: edited since it failed', holidays);
      await editor.clickLens(rejudge, 'Stale');
      await expectVerdicts('✓ 100 · 3/3 met', holidays);
      await expect(editor.problems).toHaveCount(0);
      await editor.page.keyboard.press('Control+s');
      await expect.poll(() => read(project.root, file)).toContain('some times');
      expect(await passes()).toEqual([true, true]);
      expect(judge.requests).toHaveLength(3);
    });

    await test.step('Run Test saves the file and runs that test alone, and the other keeps its verdict', async () => {
      await editor.replaceWord('await expect', 'times', 'prices');
      await editor.clickLens(rejudge, 'Stale');
      await editor.choose('Not re-judged', 'Run Test');
      await expect(editor.notice('Ran the test: ✗ 67')).toBeVisible();
      await expectVerdicts('✗ 67 · 2/3 met', holidays);
      expect(judge.requests.slice(3).map(lastMessageOf)).toEqual([expect.stringContaining('About "prices"')]);
    });

    await test.step('Label and Harvest fill one dataset', async () => {
      const cases = () => JSON.parse(read(project.root, dataset)).cases;
      await editor.clickLens('Label', '✗ 67');
      await editor.pick('The judge got this wrong');
      await expect(editor.notice('Labelled pass')).toBeVisible();
      await editor.command('Judge: Harvest');
      await expect(editor.notice(/Added \d unreviewed cases/)).toBeVisible();
      const labelled = {
        name: expect.stringMatching(/^the shop \(front desk\) › hours( \(desktop\))?$/),
        expected: 'pass',
        judgeSaid: 'fail',
      };
      expect(cases().filter(({ reviewed }) => reviewed !== false)).toMatchObject([labelled]);
      expect(cases()).toContainEqual(
        expect.objectContaining({ name: expect.stringContaining('hours on holidays'), reviewed: false }),
      );
    });
  });
}
