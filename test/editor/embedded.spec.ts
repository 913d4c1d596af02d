import { readResults } from '../../src/store/results.js';
import { smallestModelGguf } from '../support/real-model.js';
import { expect, test } from './fixtures.js';
import { hoursSpec, read, runVitest } from './specs.js';

const dataset = 'tests/ai-judge/calibration.json';

// The model is real, so this asserts that it was asked and that the editor shows its answer, whatever that is.
test('the embedded model judges a run, Re-judge, Run Test and a calibration, with no server', async ({
  editor,
  project,
}) => {
  test.setTimeout(600_000);
  const model = `embedded/${await smallestModelGguf()}`;
  project.write('.env', `JUDGE_MODEL=${model}\nJUDGE_MODELS_DIR=models\n`);
  project.write('vitest.config.ts', 'export default { test: { testTimeout: 300_000 } };');
  project.write('hours.test.ts', hoursSpec);
  const slow = { timeout: 180_000 };
  const verdict = () => readResults(project.root)[0].verdict!;
  const expectShown = async ({ cached }: { cached: boolean }) => {
    const { pass, score, criteria, votes } = verdict();
    expect(votes).toMatchObject([{ model, grading: 'direct', cached }]);
    expect(criteria.map(({ probability }) => probability)).toEqual(Array(3).fill(expect.any(Number)));
    await expect(editor.lens(`${pass ? '✓' : '✗'} ${Math.round(score)}`)).toBeVisible();
  };

  await runVitest(project.root, ['node-llama-cpp']);
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await expectShown({ cached: false });

  await test.step('an edited rubric is judged by the editor, and the next run replays that', async () => {
    await editor.replaceWord('const rubric', 'Sunday', 'Monday');
    await editor.clickLens(/^Re-judge$/, 'Stale');
    await expect(editor.notice('Re-judged as edited')).toBeVisible(slow);
    await expectShown({ cached: false });
    const { criteria } = verdict();
    expect(criteria[2].criterion).toBe('Is closed on Monday');
    await expect(await editor.hover('await expect', 'toPassRubric')).toContainText('P(yes)');
    await editor.page.keyboard.press('Control+s');
    await expect.poll(() => read(project.root, 'hours.test.ts')).toContain('Monday');
    await runVitest(project.root);
    await expectShown({ cached: true });
    expect(verdict().criteria).toEqual(criteria);
  });

  await test.step('Run Test', async () => {
    await editor.page.keyboard.press('Escape');
    await editor.replaceWord('await expect', 'hours', 'prices');
    await editor.clickLens(/^Re-judge$/, 'Stale');
    await editor.choose('Not re-judged', 'Run Test');
    await expect(editor.notice('Ran the test')).toBeVisible(slow);
    await expectShown({ cached: false });
    expect(verdict().input.botResponse).toContain('prices');
  });

  await test.step('Label, Harvest and Calibrate', async () => {
    await editor.clickLens('Label');
    await editor.pick('The judge got this right');
    await expect(editor.notice('Labelled')).toBeVisible();
    await editor.command('Judge: Harvest');
    await expect(editor.notice('Added 2 unreviewed cases')).toBeVisible();
    expect(JSON.parse(read(project.root, dataset)).cases).toHaveLength(3);
    await editor.command('Judge: Calibrate');
    await editor.pickerRow('embedded/').waitFor();
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await expect(editor.webview.getByText('1 reviewed case').first()).toBeVisible(slow);
  });
});
