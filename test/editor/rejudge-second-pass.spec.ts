import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { byLastWord, lastMessageOf } from '../support/judge-server.js';
import { expect, test } from './fixtures.js';
import { expectAccessible } from './panels-support.js';
import { hoursSpec, runVitest, vitestHead } from './specs.js';

const rejudge = /^Re-judge$/;

test("a reply that may not be the assertion's own is never re-judged, and a table's row is", async ({
  editor,
  project,
  judge,
}) => {
  project.write(
    'bot.test.ts',
    `${vitestHead}import { judgeModel, runAgentEval } from 'judge-lens/agent';
const ask = async (words: string) => \`It is \${words}.\`;
test('asks twice', async () => {
  let reply = await ask('nine');
  await expect({ botResponse: reply, rubric: ['Says nine'] }).toPassRubric();
  reply = await ask('five');
  await expect({ botResponse: reply, rubric: ['Says five'] }).toPassRubric();
});
const agent = async (messages) => ({ text: messages.at(-1).content });
test('echoes', () => runAgentEval({ agent, judge: judgeModel(), async run(t) {
  await t.send('seat booked');
  t.judge.rubric(['Says booked']);
} }));
test.each([
  { reply: 'Red.', rubric: ['Names red'] },
  { reply: 'Blue.', rubric: ['Names blue'] },
])('$reply', async ({ reply, rubric }) => {
  await expect({ botResponse: reply, rubric }).toPassRubric();
});
`,
  );
  expect(await runVitest(project.root)).toContain('4 passed');
  await editor.open(project.root);
  await editor.openFile('bot.test.ts');
  await expect(editor.lens('✓ 2/2 passed')).toBeVisible();

  await test.step('one row of a table, twice', async () => {
    for (const [from, to, after] of [
      ['blue', 'green', '✗ 1/2 passed'],
      ['green', 'it blue', '✓ 2/2 passed'],
    ] as const) {
      const calls = judge.requests.length;
      await editor.replaceWord("'Blue.'", from, to);
      await editor.clickLens(rejudge, '1/2 passed · 1 stale');
      await expect(editor.lens(after)).toBeVisible();
      expect(judge.requests.slice(calls).map(lastMessageOf)).toEqual([
        expect.stringMatching(`Blue[^]*Names ${to}`),
      ]);
    }
  });

  await test.step('an edited t.send', async () => {
    const calls = judge.requests.length;
    await editor.replaceWord('t.send', 'booked', 'taken');
    await editor.clickLens(rejudge, 'Stale: edited since it passed');
    await expect(editor.notice('Not re-judged. A step before this assertion was edited')).toBeVisible();
    expect(judge.requests).toHaveLength(calls);
    await editor.choose('Not re-judged', 'Run Test');
    await expect(editor.lens('✗ 0.00 · 0/1 met')).toBeVisible();
  });

  await test.step('one assertion deleted and the next edited', async () => {
    const calls = judge.requests.length;
    await editor.line('Says nine').click();
    await editor.command('Delete Line');
    await editor.replaceWord("reply, rubric: ['Says", 'five', 'nine');
    await expect(editor.lens('Stale: its test was edited')).toBeVisible();
    await editor.line('Says nine').click();
    await editor.command('Judge: Re-judge');
    await expect(editor.notice('not sure which response')).toContainText('Run Test');
    expect(judge.requests).toHaveLength(calls);
    await editor.clickLens('Run Test', 'its test was edited');
    await expect(editor.lens('✗ 0 · 0/1 met')).toBeVisible();
  });
});

test("a juror that errored is named, and a jury's trial shows its votes", async ({
  editor,
  project,
  judge,
}) => {
  project.write(
    'hours.test.ts',
    hoursSpec
      .replace(", 'Is closed on Sunday'", '')
      .replace('Rubric()', "Rubric({ jury: ['alpha', 'beta', 'gamma'] })"),
  );
  judge.options.reply = ({ model }) => (model === 'beta' ? { status: 400 } : undefined);
  expect(await runVitest(project.root)).toContain('1 passed');
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await expect(editor.lens('✓ 100 · 2/2 met · 2/3 votes · ⚠ beta errored')).toBeVisible();
  await editor.command('View: Toggle Problems');
  await expect(editor.problems).toHaveText([/beta could not vote: .*Scripted failure/]);
  await expect(await editor.hover('await expect', 'toPassRubric')).toContainText(
    /beta could not vote: .*Scripted failure/,
  );
  await editor.command('View: Toggle Panel Visibility');

  judge.options.decide = (asked) => asked.model !== 'harsh' && byLastWord(asked);
  const trial = editor.webview.getByRole('group', { name: 'Trial' });
  const tryJury = async (other: string) => {
    await editor.clickLens('Re-judge with…');
    await editor.pick('A jury');
    await expect(editor.input).toHaveAttribute('placeholder', 'Pick the jurors');
    await editor.pick('test-judge');
    await editor.pick('Another model');
    await editor.page.getByRole('button', { name: 'OK' }).click();
    await editor.answer('A model id', other);
  };
  await tryJury('harsh');
  await expect(editor.notice('harsh: ✗ 50 · median of 0, 100 · 1/2 votes, a tie')).toBeVisible();
  await expect(trial.getByRole('columnheader')).toHaveText(['Requirement', 'harsh', 'test-judge']);
  await expect(trial).toContainText('1/2 passed, and a tie fails');
  await expect(trial).not.toContainText('replayed');
  await expectAccessible(editor.webview);

  await editor.command('Notifications: Clear All Notifications');
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await tryJury('kind');
  await expect(editor.notice('(1 of 2 votes replayed): ✓ 100 · 2/2 met · 2/2 votes')).toBeVisible();
  await expect(trial.locator('tfoot td')).toHaveText([/^\s*pass$/i, /pass\s*replayed/i]);
  await tryJury('harsh');
  await expect(editor.notice('(replayed from the cache): ✗ 50')).toBeVisible();
  await expect(trial).toContainText(/a tie fails.*replayed from the cache/);

  judge.options.reply = undefined;
  await runVitest(project.root);
  await expect(editor.lens(/^✓ 100 · 2\/2 met · 3\/3 votes$/)).toBeVisible();
  await expect(trial).toHaveCount(0);
});

test('cancelling Run Test ends its worker, and the lens stays stale', async ({ editor, project }) => {
  // The bot is slow, and the connection lasts as long as the process that asks it.
  const bot = createServer().listen(0, '127.0.0.1').unref();
  await once(bot, 'listening');
  const { port } = bot.address() as AddressInfo;
  const spec = `${vitestHead}import { connect } from 'node:net';
const slowly = () => new Promise((resolve) => connect(${port}, '127.0.0.1').on('close', () => resolve('Hello')));
test('greets', async () => {
  await expect({ botResponse: await 'Hello', rubric: ['Says hello'] }).toPassRubric();
}, 200_000);
`;
  project.write('bot.test.ts', spec);
  await runVitest(project.root);
  project.write('bot.test.ts', spec.replace("await 'Hello'", 'await slowly()'));
  await editor.open(project.root);
  await editor.openFile('bot.test.ts');
  for (let time = 0; time < 2; time++) {
    const asked = once(bot, 'connection');
    await editor.clickLens(rejudge, 'Stale');
    await editor.choose('Not re-judged', 'Run Test');
    const [socket] = await asked;
    const ended = once(socket.resume(), 'close');
    await editor.choose('Running greets', 'Cancel');
    await ended;
    await expect(editor.notice('Running greets')).toBeHidden();
    await expect(editor.lens('Stale: edited since it passed')).toBeVisible();
  }
  bot.close();
});
