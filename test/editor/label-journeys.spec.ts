import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { defaultDatasetFile as file } from '../../src/records/dataset.js';
import { png, recordCalibration } from '../report/recorded-project.js';
import type { Editor } from './editor.js';
import { expect, test } from './fixtures.js';
import { harvested, pressOn, review, untilSeen, withLabel } from './labels-support.js';
import { button, heading, tab } from './panels-support.js';
import { hoursSpec, read, runVitest } from './specs.js';

const caseOf = (name: string, more: object = {}, input: object = {}) => ({
  name,
  expected: 'pass',
  reviewed: false,
  ...more,
  input: { botResponse: `The ${name} reply.`, rubric: ['Is kind', 'Is brief'], ...input },
});
const textOf = (...cases: object[]) => JSON.stringify({ cases }, null, 2);
const noteField = (editor: Editor) => editor.webview.getByRole('textbox', { name: 'Note' });
const closeTab = (editor: Editor) => editor.page.locator('.tab.active').click({ button: 'middle' });
const otherTab = (editor: Editor) =>
  editor.page.locator('.tab:not(.active)', { hasText: 'calibration.json' });

test('Ctrl+Z in a note undoes only the typing, and a note outlasts its tab', async ({ editor, project }) => {
  const { view, keyboard, saved } = await review(editor, project, harvested);
  await pressOn(editor, 'doubtful', 'f');
  await pressOn(editor, 'middling', 'p');
  await pressOn(editor, 'sure', 'n');
  const labelled = withLabel(withLabel(harvested, 'doubtful', 'fail'), 'middling', 'pass');
  const withNote = (note: string) => labelled.replace('"input"', `"note": "${note}",\n      "input"`);
  await keyboard.insertText('a slip');
  await keyboard.press('ControlOrMeta+z');
  await expect(noteField(editor)).toHaveValue('');
  await keyboard.press('ControlOrMeta+z');
  await keyboard.type('meant');
  await keyboard.press('Enter');
  await expect.poll(saved).toBe(withNote('meant'));
  await expect(heading(view)).toHaveText('sure');

  await test.step('Escape saves nothing, then or later', async () => {
    await keyboard.type('n not this');
    await keyboard.press('Escape');
    await editor.openFile('package.json');
    await otherTab(editor).click();
    await expect(view.locator('.note')).toHaveText('meant');
  });

  await test.step('switching the tab by key', async () => {
    await button(view, 'Note').click();
    await keyboard.type(', switched');
    await keyboard.press('Control+PageDown');
    await expect(editor.page.locator('.tab.active')).toContainText('package.json');
    await expect.poll(saved).toBe(withNote('meant, switched'));
  });

  await test.step('closing it', async () => {
    await otherTab(editor).click();
    await button(view, 'Note').click();
    await keyboard.type(', closed');
    await keyboard.press('ControlOrMeta+w');
    await expect(editor.page.locator('.tab')).toHaveCount(1);
    await expect.poll(saved).toBe(withNote('meant, switched, closed'));
  });
});

test('format on save touches neither a label nor its undo, and quick keys label nothing unseen', async ({
  editor,
  project,
}) => {
  project.write('.vscode/settings.json', '{ "editor.formatOnSave": true }');
  const { view, keyboard, saved } = await review(editor, project, harvested);
  await button(view, 'Open as Text').click();
  await editor.clickLens('Flip to pass');
  const flipped = withLabel(harvested, 'middling', 'pass');
  await expect.poll(saved).toBe(flipped);
  await expect(editor.lens('Flip to pass')).toBeHidden();

  await otherTab(editor).click();
  await view.getByRole('region', { name: 'Case' }).click();
  await pressOn(editor, 'doubtful', 'f');
  await expect(heading(view)).toHaveText('sure');
  expect(saved()).toBe(withLabel(flipped, 'doubtful', 'fail'));
  await keyboard.press('u');
  await expect(heading(view)).toHaveText('doubtful');
  expect(saved()).toBe(flipped);

  // Sent in one go, since a busy machine could otherwise leave time to read between them.
  const burst = async (keys: string) => {
    await untilSeen(editor);
    await view.locator('main').evaluate(async (main, keys) => {
      for (const key of keys) {
        main.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
        await new Promise((resolve) => setTimeout(resolve, 40));
      }
    }, keys);
    await expect(view.locator('.foot')).toHaveAttribute('aria-busy', 'false');
  };
  await burst('fup');
  await expect(heading(view)).toHaveText('doubtful');
  expect([flipped, withLabel(flipped, 'doubtful', 'pass')]).toContain(saved());
  await burst('fpp1');
  expect(JSON.parse(saved().replace(/\/\/.*/, '')).cases[0]).toEqual(
    expect.objectContaining({ name: 'sure', reviewed: false }),
  );
  expect(saved()).not.toContain('requirements');
});

test('a double click on Flip in False passes flips one case, with its requirements, and U takes it back', async ({
  editor,
  project,
  judge,
}) => {
  await recordCalibration(project, judge);
  const saved = () => read(project.root, file);
  const before = saved();
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  await tab(view, 'False passes').click();
  await expect(heading(view)).toHaveText('negation');
  await untilSeen(editor);
  await button(view, 'Flip').dblclick({ delay: 150 });
  await expect(heading(view)).toHaveText('mislabelled');
  await untilSeen(editor);
  expect(JSON.parse(saved()).cases.slice(2, 4)).toMatchObject([
    { name: 'negation', expected: 'pass', requirements: [true, null] },
    { name: 'mislabelled', expected: 'fail' },
  ]);
  await editor.page.keyboard.press('u');
  await expect(heading(view)).toHaveText('negation');
  expect(saved()).toBe(before);

  await test.step('a merge moves the case under a note, and then removes it', async () => {
    const { cases } = JSON.parse(before);
    const twin = { ...cases[2], name: 'twin', input: { ...cases[2].input, minScore: 50 } };
    await editor.page.keyboard.type('nits own');
    project.write(file, textOf(twin, ...cases));
    await expect(view.getByText('False pass 2 of 3')).toBeVisible();
    await editor.page.keyboard.press('Enter');
    await expect
      .poll(() => JSON.parse(saved()).cases[3])
      .toMatchObject({ name: 'negation', note: 'its own' });
    const without = textOf(twin, ...cases.toSpliced(2, 1));
    project.write(file, without);
    await expect(view.getByText('This case is gone')).toBeVisible();
    await editor.page.keyboard.press('f');
    await button(view, 'Go on').click();
    await expect(heading(view)).toHaveText('mislabelled');
    expect(saved()).toBe(without);
  });
});

test('a label and a note stay with their case through a merge, or say that it is gone', async ({
  editor,
  project,
}) => {
  const [strict, lenient] = [caseOf('twin'), caseOf('twin', {}, { minScore: 50 })];
  const { view, keyboard, saved } = await review(editor, project, textOf(lenient, caseOf('last')));
  const cases = () => JSON.parse(saved()).cases;
  await pressOn(editor, 'twin', 'n');
  await keyboard.type('begun before');
  project.write(file, '<<<<<<< HEAD');
  await expect(view.getByText('not valid JSON')).toBeVisible();
  project.write(file, textOf(caseOf('new'), strict, lenient, caseOf('last')));
  await expect(view.getByText('Case 3 of 4')).toBeVisible();
  await keyboard.type(', ended after');
  await keyboard.press('Enter');
  await expect.poll(cases).toMatchObject([{}, strict, { note: 'begun before, ended after' }, {}]);

  project.write(file, textOf(...cases().slice(1)));
  await expect(view.getByText('Case 2 of 3')).toBeVisible();
  await pressOn(editor, 'twin', 'f');
  await expect(heading(view)).toHaveText('last');
  expect(cases()).toEqual([
    strict,
    { ...lenient, expected: 'fail', reviewed: true, note: 'begun before, ended after' },
    caseOf('last'),
  ]);

  await keyboard.press('ArrowLeft');
  await pressOn(editor, 'twin', 'n');
  await keyboard.type(', orphaned');
  const without = textOf(strict, caseOf('last'));
  project.write(file, without);
  await expect(view.getByText('This case is gone')).toBeVisible();
  await expect(noteField(editor)).toHaveValue(/orphaned$/);
  await keyboard.press('Enter');
  await expect(editor.notice(/Your note was not saved.*is gone.*orphaned/)).toBeVisible();
  await keyboard.type('fu');
  await expect(editor.notice('That label changed nothing')).toBeVisible();
  await keyboard.press('u');
  await expect(editor.notice(/^(?!.*Your note).*That case is gone/s)).toBeVisible();
  await button(view, 'Go on').click();
  await expect(heading(view)).toHaveText('last');
  expect(saved()).toBe(without);
});

test('unsaved text loses no label, harvest or merge, whether it is discarded or overwrites the file', async ({
  editor,
  project,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  const { view, keyboard, saved } = await review(editor, project, harvested);
  const type = async (word: string) => {
    await button(view, 'Open as Text').click();
    await editor.line('Reasons for doubtful').click();
    await keyboard.press('Control+Home');
    await editor.replaceWord('as it is', 'Kept', word);
  };
  const backToReview = async () => {
    await otherTab(editor).click();
    await view.getByRole('region', { name: 'Case' }).click();
  };

  await type('Discarded');
  await backToReview();
  await pressOn(editor, 'doubtful', 'f');
  await expect(view.getByText('1 of 3 reviewed')).toBeVisible();
  await otherTab(editor).click();
  await expect(editor.lens('Labelled fail')).toBeVisible();
  await closeTab(editor);
  await editor.page.locator('.monaco-dialog-box').getByRole('button', { name: "Don't Save" }).click();
  await expect(heading(view)).toHaveText('middling');
  expect(saved()).toBe(withLabel(harvested, 'doubtful', 'fail'));

  await type('Overwritten');
  await editor.clickLens('Flip to pass', 'Unreviewed fail');
  await editor.command('Judge: Harvest');
  await expect(editor.notice('Added 1 unreviewed case')).toBeVisible();
  const merged = withLabel(saved(), 'sure', 'fail');
  expect(merged).toMatch(/"middling",\s+"expected": "pass".*opening hours/s);
  await editor.line('// Overwritten').click();
  project.write(file, merged);
  await keyboard.press('ControlOrMeta+s');
  await editor.choose('Failed to save', 'Overwrite');
  await expect.poll(saved).toBe(merged.replace('Kept', 'Overwritten'));

  await test.step('a label that the unsaved text cannot take is refused', async () => {
    await editor.replaceWord('Is kind', 'sure', 'retyped');
    await backToReview();
    await pressOn(editor, 'middling', 'ArrowRight');
    await pressOn(editor, 'opening hours', 'ArrowRight');
    await pressOn(editor, 'sure', 'p');
    await expect(editor.notice('Save or revert your edits')).toBeVisible();
    await expect(view.locator('.last')).toBeEmpty();
    expect(saved()).toBe(merged.replace('Kept', 'Overwritten'));
  });
});

test('a dataset that was deleted is begun anew, by Harvest and by a thumbs-down', async ({
  editor,
  project,
}) => {
  project.write('hours.test.ts', hoursSpec);
  project.write(file, harvested);
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile(file);
  await editor.openSideBar();
  const cases = () => JSON.parse(read(project.root, file)).cases;

  rmSync(join(project.root, 'tests'), { recursive: true });
  await editor.command('Judge: Harvest');
  await expect(editor.notice('Added 1 unreviewed case')).toBeVisible();
  expect(cases()).toMatchObject([{ name: 'opening hours', reviewed: false }]);
  await expect(editor.lens('1 case · 1 unreviewed')).toBeVisible();
  await editor.clickLens('Confirm');
  await expect(editor.lens('1 case · all reviewed')).toBeVisible();

  rmSync(join(project.root, file));
  await editor.treeRow('opening hours').hover();
  await editor.treeRow('opening hours').getByRole('button', { name: 'The Judge Got This Wrong' }).click();
  await expect(editor.notice('Labelled pass')).toBeVisible();
  expect(cases()).toMatchObject([{ name: 'opening hours', expected: 'pass', reviewed: true }]);
  await editor.choose('Labelled pass', 'Undo');
  await expect.poll(cases).toEqual([]);
  await expect(editor.treeRow('calibration.json')).toContainText('no cases yet');
  await expect(editor.page.locator('.tab.dirty')).toHaveCount(0);
});

test('Blind is remembered, and hides a model’s label, which is never called reviewed', async ({
  editor,
  project,
}) => {
  const cases = ['one', 'two'].map((name) => caseOf(name, { expected: 'fail', reviewed: undefined }));
  const { view, keyboard } = await review(editor, project, JSON.stringify({ labelledBy: 'model', cases }));
  const pane = view.getByRole('region', { name: 'Case' });
  await expect(view.getByText('0 of 2 reviewed · 2 model-labelled')).toBeVisible();
  await expect(pane.locator('.summary')).toHaveText(/fail\s*model-labelled/i);
  await keyboard.press('b');
  await expect(pane).toContainText('hidden until you give yours');
  await closeTab(editor);
  await editor.command('Judge: Review Labels');
  await expect(heading(view)).toHaveText('one');
  expect(await pane.innerHTML()).not.toMatch(/fail/i);
  await expect(view.getByRole('checkbox', { name: 'Blind' })).toBeChecked();
  await untilSeen(editor);
  await button(view, 'Fail').click();
  await expect(view.getByText('1 of 2 reviewed · 1 model-labelled')).toBeVisible();
});

test('a missing image holds up only its own case, and the footer is whole at half width', async ({
  editor,
  project,
}, testInfo) => {
  project.write('tests/ai-judge/there.png', png(70, 130, 180));
  const pictured = (image: string) => caseOf(image, { judgeSaid: 'pass' }, { image });
  const text = textOf(pictured('gone.png'), pictured('there.png'), caseOf('plain'));
  const { view, saved } = await review(editor, project, text);
  await expect(view.getByText(/1 case is left out.*there is no file.*gone\.png/)).toBeVisible();
  await expect(view.getByRole('img', { name: 'Judged image' })).toBeVisible();
  await pressOn(editor, 'there.png', 'f');
  await expect(heading(view)).toHaveText('plain');
  expect(saved()).toBe(withLabel(text, 'there.png', 'fail'));

  await editor.page.setViewportSize({ width: 800, height: 900 });
  await expect.poll(() => view.locator('main').evaluate((main) => main.clientWidth)).toBeLessThan(560);
  const last = view.locator('.last');
  await expect(last).toHaveText('Labelled fail; the judge said pass: there.png');
  expect(await last.evaluate((line) => line.scrollWidth - line.clientWidth)).toBe(0);
  await editor.page.screenshot({ path: testInfo.outputPath('half-width.png') });
});
