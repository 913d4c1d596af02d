import { readResults, writeResult } from '../../src/store/results.js';
import { lastMessageOf } from '../support/judge-server.js';
import { dotenvOf, expect, test } from './fixtures.js';
import { hoursSpec, read, runVitest, vitestHead } from './specs.js';

const rejudge = /^Re-judge$/;

test('Re-judge needs no node on the PATH, shows what changed, and the next run agrees', async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await expect(editor.lens('✗ 67')).toBeVisible();

  await test.step('a trial leaves the verdict alone', async () => {
    const closeReport = () =>
      editor.page.locator('.tab', { hasText: 'Judge Report' }).click({ button: 'middle' });
    judge.options.decide = () => true;
    await editor.clickLens('Re-judge with…');
    await editor.pick('Another model');
    await editor.answer('A model id', 'rival');
    await expect(editor.notice('Trial with rival: ✓ 100')).toContainText("The test's verdict is unchanged");
    await editor.clickLens('Re-judge with…');
    await editor.pick('Several samples');
    await expect(editor.input).toHaveAttribute('placeholder', 'Which model?');
    await editor.pick('test-judge');
    await editor.pick('3 samples');
    await expect(editor.notice('×3 (1 of 3 votes replayed): ✓ 100 · 3/3 met · 2/3 votes')).toBeVisible();
    await closeReport();
    await editor.clickLens('Re-judge with…');
    await editor.pick('A jury');
    await expect(editor.input).toHaveAttribute('placeholder', 'Pick the jurors');
    await editor.pick('test-judge');
    await editor.pick('Another model');
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await editor.answer('A model id', 'juror');
    // The test's own vote is replayed, and a tie fails.
    await expect(editor.notice(/Trial with .*juror.*: ✗ .* 1\/2 votes/)).toBeVisible();
    await closeReport();
    expect(judge.requests.at(-1)!.model).toBe('juror');
    await expect(editor.lens('✗ 67')).toBeVisible();
    expect(await runVitest(project.root)).toContain('1 failed');
  });

  await test.step('the cached verdict is replaced', async () => {
    await editor.clickLens(rejudge);
    await expect(editor.lens('✓ 100')).toBeVisible();
    await editor.choose(
      'Re-judged: ✓ 100 · 3/3 met (was ✗ 67 · 2/3 met). Now met: Is closed on Sunday.',
      'Compare',
    );
    await expect(editor.page.locator('.monaco-diff-editor')).toContainText('✓ Is closed on Sunday');
    const calls = judge.requests.length;
    expect(await runVitest(project.root)).toContain('1 passed');
    expect(judge.requests).toHaveLength(calls);
  });

  await test.step('a new JUDGE_MODEL in .env is used with no reload', async () => {
    project.write('.env', dotenvOf({ ...judge.env, JUDGE_MODEL: 'second-judge' }));
    await editor.openFile('hours.test.ts');
    await editor.clickLens(rejudge);
    await expect.poll(() => judge.requests.at(-1)!.model).toBe('second-judge');
    await expect(editor.statusBar).toContainText('second-judge');
  });

  await test.step('an edit to an imported rubric is stale, and is what is re-judged', async () => {
    const [line] = /^const rubric.*/m.exec(hoursSpec)!;
    project.write('rubrics.ts', `export ${line}`);
    project.write('hours.test.ts', hoursSpec.replace(line, "import { rubric } from './rubrics.js';"));
    await expect(editor.lens('Stale')).toBeVisible();
    await runVitest(project.root);
    await expect(editor.lens('✓ 100')).toBeVisible();
    project.write('rubrics.ts', `export ${line.replace('Sunday', 'Monday')}`);
    await editor.clickLens(rejudge, 'Stale');
    await expect(editor.lens('✓ 100')).toBeVisible();
    expect(lastMessageOf(judge.requests.at(-1)!)).toContain('Is closed on Monday');
  });
});

test('a named judge is offered by name, and is asked about once its name means another server', async ({
  editor,
  project,
  judge,
}) => {
  const define = (model: string) =>
    project.write(
      'config/aiJudge.config.ts',
      `export default { judges: { support: { model: '${model}' } } };`,
    );
  define('test-judge');
  project.write('.env', dotenvOf({ ...judge.env, JUDGE_MODEL: 'support' }));
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await editor.clickLens('Re-judge with…');
  await editor.pick('support');
  await expect(editor.notice('Trial with support (replayed from the cache): ✗ 67')).toBeVisible();

  define('openai/hosted');
  await editor.clickLens(rejudge);
  const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'now support (openai/hosted)' });
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await expect(editor.lens('✗ 67')).toBeVisible();
  expect(judge.requests).toHaveLength(1);
});

test("what a local model judged is not sent to the project's judge unasked", async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  const [result] = readResults(project.root);
  const destination = { server: 'another', local: true };
  const votes = result!.verdict!.votes.map((vote) => ({ ...vote, model: 'local/private', destination }));
  writeResult(project.root, { ...result!, verdict: { ...result!.verdict!, votes, judge: 'local/private' } });
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await editor.clickLens(rejudge);
  const dialog = editor.page.locator('.monaco-dialog-box', { hasText: 'Its judge was local/private' });
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await editor.clickLens(rejudge);
  await dialog.getByRole('button', { name: 'Send' }).click();
  await expect(editor.notice('Re-judged')).toBeVisible();
  expect(judge.requests).toHaveLength(2);

  await test.step('nor is what a local model could not judge', async () => {
    project.write('.env', dotenvOf({ ...judge.env, JUDGE_MODEL: 'local/private' }));
    await runVitest(project.root);
    project.write('.env', dotenvOf(judge.env));
    await editor.clickLens(rejudge, 'Errored');
    await dialog.getByRole('button', { name: 'Cancel' }).click();
    expect(judge.requests).toHaveLength(2);
  });
});

test('an edited rubric is re-judged as written, or else refused; literals are judged before any run', async ({
  editor,
  project,
  judge,
}) => {
  const literal =
    "test('greets', () => expect({ botResponse: 'Hello there', rubric: ['Says hello'] }).toPassRubric());\n";
  project.write('hours.test.ts', hoursSpec);
  await runVitest(project.root);
  project.write('hours.test.ts', hoursSpec + literal);
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');

  await editor.clickLens('Judge now');
  await expect(editor.lens('✓ 100 · 1/1 met · test not run yet')).toBeVisible();

  await editor.replaceWord('const rubric', 'Sunday', 'some hours');
  await expect(editor.lens('Stale: edited since it failed')).toBeVisible();
  await editor.clickLens(rejudge, 'Stale');
  await expect(editor.notice('Re-judged as edited: ✓ 100 · 3/3 met')).toBeVisible();
  await expect(editor.lens('✓ 100 · 3/3 met')).toBeVisible();
  expect(lastMessageOf(judge.requests.at(-1)!)).toMatch(/we open at nine[^]*Is closed on some hours/);

  const calls = judge.requests.length;
  await editor.page.keyboard.press('Control+s');
  await expect.poll(() => read(project.root, 'hours.test.ts')).toContain('some hours');
  expect(await runVitest(project.root)).toContain('2 passed');
  await expect(editor.lens(/^✓ 100 · 1\/1 met$/)).toBeVisible();
  expect(readResults(project.root).map(({ runner }) => runner)).toEqual(['vitest', 'vitest']);

  await editor.replaceWord('await expect', 'hours', 'prices');
  await expect(editor.lens('Stale')).toBeVisible();
  await editor.command('Judge: Re-judge');
  await expect(editor.notice('Not re-judged. The botResponse was edited')).toBeVisible();
  expect(judge.requests).toHaveLength(calls);
  await editor.choose('Not re-judged', 'Run Test');
  await expect(editor.lens('✗ 67')).toBeVisible();
  expect(judge.requests).toHaveLength(calls + 1);
});

test("an agent check with the app's own judge is tried with another, or its test is run again", async ({
  editor,
  project,
  judge,
}) => {
  project.write(
    'agent.test.ts',
    `${vitestHead}import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { runAgentEval } from 'judge-lens/agent';
const judge = createOpenAICompatible({ name: 'app', baseURL: '${judge.url}' })('own-judge');
const agent = async () => ({ text: 'Your seat is booked.' });

test('books "$(a seat)"; (twice?) & more', async () => {
  await runAgentEval({ agent, judge, async run(t) {
    await t.send('Book a seat');
    t.judge.rubric(['Says it is booked', 'Gives a price'], { minScore: 0.5 });
  } });
});
test('another', () => expect({ botResponse: 'Hello', rubric: ['Says hello'] }).toPassRubric());
`,
  );
  expect(await runVitest(project.root, ['ai', '@ai-sdk/openai-compatible'])).toContain('2 passed');
  await editor.open(project.root);
  await editor.openFile('agent.test.ts');
  judge.options.decide = () => true;

  await editor.clickLens(rejudge, '✓ 0.50 · 1/2 met');
  await editor.pick('Try another judge');
  await editor.pick('test-judge');
  await expect(editor.notice('Trial with test-judge: ✓ 1.00')).toContainText("not your app's own judge");

  const calls = judge.requests.length;
  await editor.clickLens(rejudge, '✓ 0.50 · 1/2 met');
  await editor.pick('Run the test again');
  await expect(editor.lens('✓ 1.00 · 2/2 met')).toBeVisible();
  await expect(editor.notice('Ran the test: ✓ 1.00')).toBeVisible();
  expect(judge.requests.slice(calls).map(({ model }) => model)).toEqual(['own-judge']);

  await test.step('the side bar lists a check by its own name, under its test', async () => {
    await editor.openSideBar();
    await expect(editor.treeRow('books "')).toHaveAttribute('aria-expanded', 'true');
    await expect(editor.treeRow('1.00 · 2/2 met')).toContainText('Says it is booked');
    await expect(editor.treeRow('1.00 · 2/2 met')).not.toContainText('books "');
  });
});
