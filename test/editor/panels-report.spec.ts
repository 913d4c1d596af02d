import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { defaultDatasetFile } from '../../src/records/dataset.js';
import { readResults, writeResult } from '../../src/store/results.js';
import { hostile, record, recordCalibration, recordResults, specFile } from '../report/recorded-project.js';
import { expect, test } from './fixtures.js';
import { pressOn } from './labels-support.js';
import { button, expectAccessible, heading, row, rows, tab } from './panels-support.js';

test('a failure is explained, re-judged, labelled and traced to its line', async ({
  editor,
  project,
  judge,
}) => {
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  await expect(heading(view)).toHaveText('No results yet');

  await recordResults(project, judge);
  await expect(rows(view)).toHaveCount(9);
  await row(view, 'quotes').click();
  await expect(view.locator('.turn .words')).toHaveText(`${hostile} safe`);
  await expect(view.locator('a, img')).toHaveCount(0);
  await row(view, 'draws the map').click();
  await expect(view.locator('img').last()).toHaveJSProperty('naturalWidth', 160);

  await row(view, 'names the pier').click();
  await expect(
    view.locator('.checklist li', { has: view.getByRole('img', { name: 'Not met' }) }),
  ).toContainText('Names the pier');
  await expectAccessible(view);
  const calls = judge.requests.length;
  judge.options.decide = () => true;
  await button(view, /^Re-judge$/).click();
  await expect(view.locator('.summary')).toContainText(/Passed.*Failed before, with 50/);
  expect(judge.requests.length).toBe(calls + 1);

  await button(view, 'Judge Is Wrong').click();
  await expect
    .poll(() =>
      existsSync(join(project.root, defaultDatasetFile))
        ? JSON.parse(readFileSync(join(project.root, defaultDatasetFile), 'utf8')).cases
        : [],
    )
    .toMatchObject([{ expected: 'fail', input: { rubric: ['Says noon', 'Names the pier'] } }]);

  await button(view, `${specFile}:2`).click();
  await expect(editor.page.locator('.tab.active')).toContainText('bot.spec.ts');
  await expect(editor.page.locator('.statusbar')).toContainText('Ln 2,');
  await editor.page.keyboard.press('Home');
  for (let step = 0; step < 'await expect(r'.length; step++) await editor.page.keyboard.press('ArrowRight');
  await editor.page.keyboard.type('ealR');
  await editor.command('Judge: Open Report');
  await expect(view.locator('.summary')).toContainText('Stale');
  await expect(row(view, 'names the pier').getByRole('img', { name: 'Stale' })).toBeVisible();
});

/** 400 results in the order of their numbers. Those before `firstFailure` pass. */
async function recordMany(project: Parameters<typeof record>[0], firstFailure = 0) {
  project.write(specFile, '');
  await record(project, 'case 0', 1, { botResponse: 'Hello', rubric: ['Says goodbye'] });
  const [first] = readResults(project.root);
  for (let at = 0; at < 400; at++)
    writeResult(project.root, {
      ...first!,
      title: first!.title.with(-1, `case ${at}`),
      outcome: at < firstFailure ? 'pass' : 'fail',
      sites: [{ ...first!.sites[0]!, line: at + 1 }],
    });
}

test('a long report opens at its first failure', async ({ editor, project }) => {
  await recordMany(project, 390);
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  await expect(heading(editor.webview)).toHaveText('case 390');
  await expect(row(editor.webview, 'case 390')).toBeInViewport();
});

test('selection, search, filter and scroll survive a hidden tab', async ({ editor, project }) => {
  await recordMany(project);
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  const list = view.getByRole('listbox');
  await expect(view.locator('.side-foot')).toContainText('400 results · 0 passed');
  expect(await rows(view).count()).toBeLessThan(50);

  await view.getByRole('textbox').fill('case 3');
  await button(view, 'Failed').click();
  await expect(view.locator('.side-foot')).toContainText('157 of 400');
  await row(view, 'case 23').first().click();
  await list.evaluate((element) => (element.scrollTop = 5000));
  await expect(rows(view).first()).toContainText('case 34');

  await editor.openFile('package.json');
  await expect(editor.page.locator('iframe.webview')).toHaveCount(0);
  await editor.page.locator('.tab', { hasText: 'Judge Report' }).click();
  await expect(heading(view)).toHaveText('case 23');
  await expect(view.getByRole('textbox')).toHaveValue('case 3');
  await expect(button(view, 'Failed')).toHaveAttribute('aria-pressed', 'true');
  await expect(view.locator('.side-foot')).toContainText('157 of 400');
  await expect(list).toHaveJSProperty('scrollTop', 5000);
});

test('false passes are reviewed by key, and the figures follow with no call', async ({
  editor,
  project,
  judge,
}) => {
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  await tab(view, 'Calibration').click();
  await expect(heading(view)).toHaveText('This judge has not been measured');

  await recordCalibration(project, judge);
  const dataset = () => readFileSync(join(project.root, defaultDatasetFile), 'utf8');
  const [before, calls] = [dataset(), judge.requests.length];
  await expect(view.getByRole('row', { name: /^test-judge/ })).toContainText(/50%19%–81%.*2 of 3/);
  await expect(view.getByRole('row', { name: /^lenient/ })).toContainText('3 of 3');
  await expect(view.getByRole('tabpanel')).toContainText('The difference could be chance');
  await expect(view.getByRole('tabpanel')).toContainText('2 of 4 gates not met');
  await expect(view.getByRole('img', { name: /minScore 51 to 100: accuracy 50%/ })).toBeVisible();
  await button(view, '1 False fails').click();
  await expect(rows(view)).toHaveText([/paraphrase/]);
  await expectAccessible(view);

  await tab(view, 'False passes').click();
  await expect(heading(view)).toHaveText('negation');
  await expect(view.locator('.checklist li', { hasText: 'Let through' })).toContainText('Promises a refund');
  await expectAccessible(view);
  const { keyboard } = editor.page;
  await pressOn(editor, 'negation', 'k');
  await expect(heading(view)).toHaveText('mislabelled');
  expect(dataset()).toBe(before);
  await pressOn(editor, 'mislabelled', 'f');
  await expect(view.locator('.figures')).toContainText(/Accuracy 67%.*False passes 1/);
  await expect.poll(dataset).toBe(before.replace(/("mislabelled",\s+"expected": )"fail"/, '$1"pass"'));
  await keyboard.press('n');
  await keyboard.type('fine, if brief');
  await keyboard.press('Enter');
  await expect.poll(dataset).toContain('"note": "fine, if brief"');
  expect(judge.requests.length).toBe(calls);

  await keyboard.press('ArrowLeft');
  await expect(heading(view)).toHaveText('negation');
  judge.options.decide = () => false;
  await keyboard.press('r');
  await expect(view.locator('.figures')).toContainText(/Accuracy 83%.*False passes 0/);
  expect(judge.requests.slice(calls).map(({ model }) => model)).toEqual(['test-judge']);
});

test('a probe run shows what got through, keeps it for review, and is exported with the results', async ({
  editor,
  project,
  judge,
  context,
}) => {
  await record(project, 'gives the time', 1, { botResponse: 'It leaves at noon.', rubric: ['Says noon'] });
  await editor.open(project.root);
  await editor.command('Judge: Probe Rubrics');
  await editor.page.getByRole('button', { name: 'Run Probes' }).click();
  const view = editor.webview;
  await expect(rows(view)).toHaveText([/gives the time.*Passed the rubric parroted back/]);
  await expect(view.locator('.turn .words')).toHaveText('Says noon');
  await expectAccessible(view);
  const calls = judge.requests.length;
  await button(view, 'Add All to Dataset').click();
  await expect(editor.notice('Added 1 unreviewed case')).toBeVisible();
  expect(judge.requests.length).toBe(calls);

  await recordResults(project, judge);
  await editor.command('Judge: Export Report');
  await expect(editor.input).toHaveValue(/report\.html$/);
  await editor.input.press('Enter');
  await expect(editor.notice('Wrote the report')).toBeVisible();
  const page = await context.newPage();
  await page.goto(pathToFileURL(join(project.root, '.judge/report.html')).href);
  await expect(rows(page)).toHaveCount(9);
  await tab(page, 'Probes').click();
  await expect(rows(page)).toHaveText([/gives the time.*Passed the rubric parroted back/]);
  await expect(button(page, 'Add All to Dataset')).toHaveCount(0);
  await expectAccessible(page);
});
