import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate } from '../../src/calibration/calibrate.js';
import { openProject } from '../../src/project/project.js';
import { defaultDatasetFile } from '../../src/records/dataset.js';
import { cases, record, specFile } from '../report/recorded-project.js';
import { dotenvOf, expect, test } from './fixtures.js';
import { button, expectAccessible, heading, row, rows, tab } from './panels-support.js';
import { read, runVitest, vitestHead } from './specs.js';

test('an open result stays open while its test runs again, and then updates', async ({ editor, project }) => {
  const asserts = (word: string) =>
    `await expect({ botResponse: reply, rubric: ['Says ${word}'] }).toPassRubric();`;
  project.write(
    'a.test.ts',
    `${vitestHead}const reply = 'no';\ntest('another', async () => { ${asserts('yes')} });`,
  );
  project.write(
    'b.test.ts',
    `${vitestHead}import { existsSync, readFileSync } from 'node:fs';
const reply = readFileSync('reply.txt', 'utf8');
test('three steps', async () => {
  ${asserts('one')}
  await expect.poll(() => existsSync('go'), { timeout: 60_000 }).toBe(true);
  ${asserts('two')}
  ${asserts('three')}
}, 90_000);`,
  );
  project.write('reply.txt', 'one two');
  project.write('go', '');
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  const summary = view.locator('.summary');
  await row(view, 'Says three').click();
  await expect(heading(view)).toHaveText('three steps');

  // Until a test that failed reaches them again, its later assertions are listed as not run.
  for (const [reply, listed, meanwhile, after] of [
    ['one two three', 4, /^Not run.*Failed before/, /^Passed.*Failed before/],
    ['one two, no more', 2, /Earlier run \(passed\)/, /^Failed.*Passed before/],
  ] as const) {
    rmSync(join(project.root, 'go'));
    project.write('reply.txt', reply);
    const run = runVitest(project.root);
    await expect(summary).toHaveText(meanwhile);
    await expect(rows(view)).toHaveCount(listed);
    await expect(heading(view)).toHaveText('three steps');
    await expect(button(view, /Re-judge|Judge Is/)).toHaveCount(0);
    project.write('go', '');
    await run;
    await expect(summary).toHaveText(after);
    await expect(view.locator('.turn .words')).toHaveText(reply);
    await expect(row(view, 'Says three')).toHaveAttribute('aria-selected', 'true');
  }
});

test('calibration tells judges apart, and says what it did not measure', async ({
  editor,
  project,
  judge,
}) => {
  const write = (held: object[]) => project.write(defaultDatasetFile, JSON.stringify({ cases: held }));
  const edited = (one: (typeof cases)[number]) => ({
    ...one,
    input: { ...one.input, botResponse: `${one.input.botResponse} Goodbye.` },
  });
  write(cases);
  judge.options.reply = ({ model }) => (model === 'b/alpha' ? { status: 400 } : undefined);
  const judges = ['a/alpha', 'b/alpha', 'c/beta'].map((model) => ({ model }));
  await calibrate({ project: openProject(project.root), judges });
  await editor.open(project.root);
  await editor.command('Judge: Open Report');
  const view = editor.webview;
  const page = view.getByRole('tabpanel');
  const goodNews = /No false passes|is labelled fail|cached/;

  await tab(view, 'Calibration').click();
  await expect(view.locator('.judges tbody th')).toHaveText([
    'a/alpha',
    'b/alpha',
    'beta',
    'Jury of a/alpha + beta',
  ]);
  await view.getByRole('radio', { name: 'b/alpha' }).check();
  await expect(view.getByRole('row', { name: /^b\/alpha/ })).toContainText('Nothing was measured');
  await expect(page).toContainText('b/alpha errored on 6 of 6 cases');
  await expect(rows(view)).toHaveCount(6);
  await expect(page).not.toContainText(goodNews);
  await expectAccessible(view);
  await rows(view).first().click();
  await expect(page).toContainText(/Nothing was measured.*Scripted failure/);
  await expect(view.locator('.figures')).toHaveCount(0);
  await tab(view, 'Calibration').click();
  await tab(view, 'False passes').click();
  await expect(heading(view)).toHaveText('Nothing was measured');

  await test.step('after cases are edited', async () => {
    await tab(view, 'Calibration').click();
    await view.getByRole('radio', { name: 'a/alpha' }).check();
    write(cases.map((one) => (one.name === 'negation' ? edited(one) : one)));
    await expect(page).toContainText('Out of date. 1 of 6 cases changed');
    await tab(view, 'False passes').click();
    await expect(heading(view)).toHaveText('mislabelled');
    await expect(page).toContainText('Out of date. 1 of 6 cases changed');

    write(cases.map(edited));
    await expect(heading(view)).toHaveText('Out of date');
    await expect(page).not.toContainText(goodNews);
    await tab(view, 'Calibration').click();
    await expect(view.getByRole('row', { name: /^a\/alpha/ })).toContainText('Out of date');
    await expect(page).not.toContainText(goodNews);
  });

  await test.step('a lone judge that errors replaces nothing', async () => {
    judge.options.reply = () => ({ status: 400 });
    await button(view, /^Calibrate$/).click();
    await expect(editor.pickerRow('test-judge')).toBeVisible();
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await expect(editor.notice('nothing was measured or recorded')).toContainText('Scripted failure');
    await expect(view.getByRole('row', { name: /^a\/alpha/ })).toContainText('Out of date');
  });
});

test('probes are searched, added one by one, traced to their line, and kept while the judge is down', async ({
  editor,
  project,
  judge,
}) => {
  const spec = 'await expect(first).toPassRubric();\nawait expect(second).toPassRubric();\n';
  project.write(specFile, spec);
  project.write('.env', dotenvOf({ ...judge.env, JUDGE_CACHE: 'off' }));
  await record(project, 'gives the time', 1, { botResponse: 'At noon.', rubric: ['Says noon'] });
  await record(project, 'names the pier', 2, { botResponse: 'North pier.', rubric: ['Names the pier'] });
  const probe = async () => {
    await editor.command('Judge: Probe Rubrics');
    await editor.page.getByRole('button', { name: 'Run Probes' }).click();
  };
  await editor.open(project.root);
  await probe();
  const view = editor.webview;
  await expect(rows(view)).toHaveText([/gives the time/, /names the pier/]);

  await row(view, 'names the pier').click();
  await button(view, 'Add to Dataset').click();
  await expect(editor.notice('Added 1 unreviewed case')).toBeVisible();
  expect(JSON.parse(read(project.root, defaultDatasetFile)).cases).toMatchObject([
    { input: { botResponse: 'Names the pier' } },
  ]);
  await view.getByRole('textbox').fill('NOON parroted');
  await expect(rows(view)).toHaveText([/gives the time/]);
  await expect(heading(view)).toContainText('gives the time');
  await view.getByRole('textbox').fill('harbour');
  await button(view, 'Clear Search').click();
  await expect(rows(view)).toHaveCount(2);

  project.write(specFile, `\n\n\n${spec}`);
  await button(view, `${specFile}:2`).click();
  await expect(editor.page.locator('.statusbar')).toContainText('Ln 5,');

  const found = read(project.root, '.judge/probes.json');
  judge.options.reply = () => ({ status: 401 });
  await probe();
  await expect(editor.notice('10 of 10 probes could not be judged')).toContainText('HTTP 401');
  expect(read(project.root, '.judge/probes.json')).toBe(found);

  judge.options.reply = (request) =>
    JSON.stringify(request).includes('Says noon') ? { status: 400 } : undefined;
  await probe();
  await expect(editor.notice('5 of 10 probes could not be judged')).toBeVisible();
  await row(view, 'Earlier, passed the rubric parroted back').click();
  await expect(heading(view)).toContainText('gives the time');
  await expect(view.getByRole('region', { name: 'Probe' })).toContainText(/Scripted failure.*is kept from/);
});
