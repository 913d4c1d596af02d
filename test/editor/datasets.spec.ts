import { expect, test } from './fixtures.js';
import { hoursSpec, read, runVitest } from './specs.js';

const file = 'tests/ai-judge/calibration.json';
const dataset = `{
  // Ours.
  "cases": [
    { "name": "one", "expected": "pass", "input": { "botResponse": "At nine", "rubric": ["Says nine"] } },
    { "name": "two", "expected": "pass", "judgeSaid": "pass", "reviewed": false, "input": { "botResponse": "Six", "rubric": ["Says six"] } },
    { "name": "three", "expected": "fail", "input": { "botResponse": "Never", "rubric": ["Says ten"] } }
  ]
}
`;

test('Harvest drafts a case, Label and the thumbs-down correct it, and Probe Rubrics asks before it calls', async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await editor.openSideBar();

  await editor.command('Judge: Harvest');
  await expect(editor.notice(`Added 1 unreviewed case to ${file}`)).toBeVisible();
  await expect(editor.treeRow('calibration.json')).toContainText('1 case · 1 unreviewed');
  const labelled = (expected: string) =>
    expect
      .poll(() => read(project.root, file))
      .toMatch(new RegExp(`"opening hours",\\s+"expected": "${expected}",\\s+"reviewed": true`));
  await editor.clickLens('Label');
  await editor.pick('The judge got this right');
  await expect(editor.treeRow('calibration.json')).toContainText('1 case · all reviewed');
  await labelled('fail');
  await editor.treeRow('opening hours').hover();
  await editor.treeRow('opening hours').getByRole('button', { name: 'The Judge Got This Wrong' }).click();
  await labelled('pass');
  await expect(editor.notice('Labelled pass')).toBeVisible();
  expect(JSON.parse(read(project.root, file)).cases).toMatchObject([{ judgeSaid: 'fail' }]);
  await editor.command('Notifications: Clear All Notifications');

  const calls = judge.requests.length;
  judge.options.decide = () => true;
  await editor.command('Judge: Probe Rubrics');
  const dialog = editor.page.locator('.monaco-dialog-box');
  const promised = Number(/will take (\d+) model calls/.exec((await dialog.textContent())!)![1]);
  expect(judge.requests).toHaveLength(calls);
  await dialog.getByRole('button', { name: 'Run Probes' }).click();
  await expect(editor.webview.getByText('got through, in 1 of 1 assertion')).toBeVisible();
  await editor.webview.getByText('Add All to Dataset').click();
  expect(judge.requests).toHaveLength(calls + promised);
  await expect(editor.treeRow('calibration.json')).toContainText(`${promised} unreviewed`);
});

test('dataset lenses make minimal edits that undo, and Calibrate uses what is on screen', async ({
  editor,
  project,
  judge,
}) => {
  project.write(file, dataset);
  await editor.open(project.root);
  await editor.openFile(file);
  await expect
    .poll(() => editor.lensRows())
    .toEqual([
      '3 cases · 1 unreviewed | Review Labels | Calibrate',
      '✓ Labelled pass | Flip to fail',
      '○ Unreviewed pass | Flip to fail | Confirm',
      '✗ Labelled fail | Flip to pass',
    ]);
  await editor.clickLens('Confirm');
  const confirmed = dataset.replace('false', 'true');
  await expect.poll(() => read(project.root, file)).toBe(confirmed);
  await editor.clickLens('Flip to pass');
  await expect.poll(() => read(project.root, file)).toBe(confirmed.replace('"fail"', '"pass"'));
  await expect(editor.lens('Flip to pass')).toBeHidden();
  await editor.page.keyboard.press('Control+z');
  await expect(editor.lens('Flip to pass')).toBeVisible();

  await test.step('unsaved text is calibrated, and the judges are remembered', async () => {
    await editor.replaceWord('"three"', 'Never', 'Often');
    await editor.clickLens('Calibrate');
    await editor.pick('Another model');
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await editor.answer('A model id', 'rival');
    await expect(editor.webview.getByText('rival').first()).toBeVisible();
    expect(
      judge.requests
        .map(({ model }) => model)
        .sort()
        .join(),
    ).toBe('rival,rival,rival,test-judge,test-judge,test-judge');
    expect(JSON.stringify(judge.requests)).toContain('Often');
    expect(read(project.root, file)).toContain('Never');
  });

  await test.step('a run can be cancelled', async () => {
    await editor.openFile(file);
    await editor.replaceWord('"three"', 'Often', 'Rarely');
    judge.options.delayMs = 600_000;
    await editor.command('Judge: Calibrate');
    await expect(editor.pickerRow('rival').getByRole('checkbox')).toBeChecked();
    // The picker outlasts a loss of the focus.
    await editor.page.locator('.explorer-folders-view .monaco-list').focus();
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await expect.poll(() => judge.requests.length).toBe(7);
    await editor.choose(/Calibrating.*2 of 6/, 'Cancel');
    await expect(editor.notice('Calibrating')).toBeHidden();
    expect(judge.requests).toHaveLength(7);
  });

  await test.step('the schema completes, and its errors and a syntax error are reported', async () => {
    await editor.replaceWord('"three"', 'fail', 'f');
    await editor.page.keyboard.press('Control+Space');
    await expect(editor.page.locator('.suggest-widget')).toContainText('"fail"');
    await editor.page.keyboard.press('Enter');
    await editor.replaceWord('"one"', 'pass', 'maybe');
    await editor.command('View: Toggle Problems');
    await expect(editor.problems.filter({ hasText: /Value is not accepted/ })).toBeVisible();
    await editor.replaceWord('"one"', 'maybe', '"');
    await expect.poll(() => editor.lensRows()).toEqual([expect.stringMatching(/^⚠ Line 4: not valid JSON/)]);
  });
});
