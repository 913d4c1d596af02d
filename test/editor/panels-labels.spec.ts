import { defaultDatasetFile } from '../../src/records/dataset.js';
import { expect, test } from './fixtures.js';
import { harvested, pressOn, review, untilSeen, withLabel } from './labels-support.js';
import { button, expectAccessible, heading } from './panels-support.js';

test('labels are given by key, least certain first, as minimal edits that undo', async ({
  editor,
  project,
  judge,
}) => {
  const { view, keyboard, saved } = await review(editor, project, harvested);
  await expect(heading(view)).toHaveText('doubtful');
  await expectAccessible(view);

  await pressOn(editor, 'doubtful', 'f');
  await expect(heading(view)).toHaveText('middling');
  await expect(view.getByText('1 of 3 reviewed')).toBeVisible();
  await expect.poll(saved).toBe(withLabel(harvested, 'doubtful', 'fail'));
  await keyboard.press('u');
  await expect(heading(view)).toHaveText('doubtful');
  await expect.poll(saved).toBe(harvested);

  await pressOn(editor, 'doubtful', 'p');
  await pressOn(editor, 'middling', 'p');
  await pressOn(editor, 'sure', 'f');
  const labelled = withLabel(
    withLabel(withLabel(harvested, 'doubtful', 'pass'), 'middling', 'pass'),
    'sure',
    'fail',
  );
  await expect.poll(saved).toBe(labelled);
  await expect(view.getByText('Every case is reviewed.')).toBeVisible();

  await test.step('undoing a label that changed nothing leaves the earlier ones', async () => {
    await pressOn(editor, 'sure', 'f');
    await keyboard.press('u');
    await expect(editor.notice('That label changed nothing')).toBeVisible();
    expect(saved()).toBe(labelled);
  });

  await pressOn(editor, 'sure', '1');
  await expect.poll(saved).toContain('"requirements": [true, null]');
  await button(view, 'Requirement 2: Not met').click();
  await expect.poll(saved).toContain('"requirements": [true, false]');
  const noted = saved();
  await keyboard.press('n');
  await keyboard.type('p and f are only letters here');
  await keyboard.press('Enter');
  await expect
    .poll(saved)
    .toBe(noted.replace('"input"', '"note": "p and f are only letters here",\n      "input"'));
  await expect(view.locator('.note')).toBeVisible();
  await keyboard.press('ControlOrMeta+z');
  await expect(view.locator('.note')).toHaveCount(0);

  await test.step('a note field that is left untouched does not erase a note that arrived meanwhile', async () => {
    expect(saved()).toBe(noted);
    await keyboard.press('n');
    await expect(view.getByRole('textbox', { name: 'Note' })).toBeFocused();
    project.write(
      defaultDatasetFile,
      noted.replace('"input"', '"note": "Theirs", "input"').replace('"sure"', '"surest"'),
    );
    await expect(heading(view)).toHaveText('surest');
    await keyboard.press('Enter');
    await expect(view.locator('.note')).toHaveText('Theirs');
  });

  await view.getByRole('combobox').click();
  await view.getByRole('option', { name: 'Random' }).click();
  await expect(view.getByText('Case 1 of 3')).toBeVisible();
  await view.getByRole('combobox').click();
  await view.getByRole('option', { name: 'As in the file' }).click();
  await expect(view.getByText('Case 1 of 3')).toBeVisible();
  await expect(heading(view)).toHaveText('surest');
  await keyboard.press('ArrowRight');
  await expect(heading(view)).toHaveText('doubtful');
  expect(judge.requests).toEqual([]);
});

test('blind mode hides the judge and the drafted label, and browsing writes nothing', async ({
  editor,
  project,
}) => {
  const { view, keyboard, saved } = await review(editor, project, harvested);
  const pane = view.getByRole('region', { name: 'Case' });
  await expect(pane).toContainText('Reasons for doubtful.');
  await keyboard.press('b');
  await keyboard.press('ArrowRight');
  await expect(heading(view)).toHaveText('middling');
  await expect(view.getByRole('checkbox', { name: 'Blind' })).toBeChecked();
  expect(await pane.innerHTML()).not.toMatch(/fail|Reasons|Certainty/);

  await editor.openFile('package.json');
  await editor.page.locator('.tab', { hasText: 'calibration.json' }).click();
  await expect(heading(view)).toHaveText('middling');
  await expect(view.getByRole('checkbox', { name: 'Blind' })).toBeChecked();
  expect(await pane.innerHTML()).not.toMatch(/fail|Reasons|Certainty/);
  expect(saved()).toBe(harvested);

  await untilSeen(editor);
  await button(view, 'Pass').click();
  await expect(view.locator('.last')).toHaveText('Labelled pass; the judge said fail: middling');
  await view.getByRole('checkbox', { name: 'Blind' }).click();
  await expect(pane).toContainText('Reasons for sure.');
});

test('a syntax error is reported and never rewritten, and review goes on once it is mended', async ({
  editor,
  project,
}) => {
  const broken = harvested.replace('"sure",', '"sure"');
  const { view, keyboard, saved } = await review(editor, project, broken);
  await expect(view.getByRole('main')).toContainText(
    `${defaultDatasetFile}:6: not valid JSON (comma expected at column 7)`,
  );
  await keyboard.type('pf');

  await button(view, 'Open as Text').click();
  await expect(editor.page.locator('.statusbar')).toContainText('Ln 6,');
  await keyboard.type(',');
  expect(saved()).toBe(broken);
  await keyboard.press('ControlOrMeta+s');
  await editor.page.locator('.tab:not(.active)', { hasText: 'calibration.json' }).click();
  await expect(heading(view)).toHaveText('doubtful');
  await untilSeen(editor);
  await button(view, 'Fail').click();
  await expect(view.getByText('1 of 3 reviewed')).toBeVisible();
  expect(saved()).toBe(
    withLabel(broken, 'doubtful', 'fail').replace('      "expected"', ',      "expected"'),
  );
});
