import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { byLastWord } from '../support/judge-server.js';
import { expect, test } from './fixtures.js';
import { hoursSpec, runVitest, vitestHead } from './specs.js';

const actions = 'Re-judge | Re-judge with… | Label';

test('every state reads differently on its lens, in Problems, the tree and the status bar', async ({
  editor,
  project,
  judge,
}) => {
  project.write(
    'states.test.ts',
    `${vitestHead}const botResponse = 'We open at nine and close at six.';
async function expectGood(reply: string, rubric: string[]) {
  await expect({ botResponse: reply, rubric }).toPassRubric();
}
test('votes', () => expect({ botResponse, rubric: ['At nine', 'At six', 'On Sunday'] }).toPassRubric({ samples: 3 }));
test('negated', () => expect({ botResponse, rubric: ['Is rude'] }).not.toPassRubric());
test('soft', () => expect.soft({ botResponse, rubric: ['Gives a price'] }).toPassRubric());
test('errored', () => expect({ botResponse, rubric: ['At six'] }).toPassRubric({ model: 'broken' }));
for (const word of ['nine', 'six', 'open', 'noon']) {
  test(word, () => expect({ botResponse, rubric: [\`Says \${word}\`] }).toPassRubric());
}
test('wrapped', async () => {
  await expectGood(botResponse, ['Will close']);
});
test.skip('later', () => expect({ botResponse: String(Date.now()), rubric: 'A time' }).toPassRubric());
// expect({ botResponse, rubric: 'In a comment' }).toPassRubric();
`,
  );
  let sundays = 0;
  judge.options.decide = (asked) => (asked.item === 'On Sunday' ? sundays++ === 0 : byLastWord(asked));
  judge.options.reply = ({ model }) => (model === 'broken' ? { status: 404 } : undefined);
  await editor.open(project.root);
  await editor.openFile('states.test.ts');
  await editor.openSideBar();
  await expect(editor.page.locator('.sidebar')).toContainText('Nothing has been judged yet');
  await expect(editor.lens('Not run yet')).toHaveCount(7);

  await runVitest(project.root);
  await expect
    .poll(() => editor.lensRows())
    .toEqual([
      `✓ 100 · 1/1 met | ${actions}`,
      `✗ 67 · 2/3 met · 2/3 votes | ${actions}`,
      `✓ .not: judged fail at 0 · 0/1 met | ${actions}`,
      `✗ 0 · 0/1 met · soft | ${actions}`,
      expect.stringMatching(/^⚠ Errored: .+ \| Re-judge \| Re-judge with…$/),
      `✗ 3/4 passed | ${actions}`,
      `✓ 100 · 1/1 met | ${actions}`,
      '○ Not run yet',
    ]);
  await expect(editor.statusBar).toHaveAttribute(
    'aria-label',
    /3 failed, 1 errored, 5 passed\. Judge: test-judge/,
  );
  await expect(await editor.hover("test('votes'", 'toPassRubric')).toContainText(
    '✗ On Sunday — It does not say so.',
  );

  await editor.treeRow('votes').locator('.monaco-tl-twistie').click();
  await expect(editor.treeRow('On Sunday')).toHaveAttribute('aria-label', 'On Sunday, unmet');
  await editor.treeRow('wrapped').getByText('wrapped').click();
  await expect(editor.page.locator('#status\\.editor\\.selection')).toContainText('Ln 15');

  await editor.command('View: Toggle Problems');
  await expect(editor.problems).toHaveText([
    /Unmet: On Sunday.*Ln 7/,
    /The judge could not answer: .*Ln 10/,
    /Unmet: Says noon/,
    /Unmet: Gives a price/,
  ]);
  await editor.clickLens('✗ 67');
  await expect(editor.webview.getByText('On Sunday').first()).toBeVisible();
});

test('a lens follows its assertion, is never green once edited or errored, and saving calls no judge', async ({
  editor,
  project,
  judge,
}) => {
  project.write('hours.test.ts', hoursSpec.replace(", 'Is closed on Sunday'", ''));
  await runVitest(project.root);
  project.write('later.ts', "expect({ botResponse: 'Hi', rubric: 'Greets' }).toPassRubric();");
  const calls = judge.requests.length;
  await editor.open(project.root);
  await editor.openFile('hours.test.ts');
  await expect(editor.lens('✓ 100')).toBeVisible();

  const { keyboard } = editor.page;
  await editor.line('import { expect').click();
  await keyboard.press('End');
  await keyboard.insertText(
    "\ntest.skip('new', () => expect({ botResponse: 'Hi', rubric: 'Greets' }).toPassRubric());",
  );
  for (let save = 0; save < 10; save++) {
    await keyboard.insertText('\n');
    await keyboard.press('Control+s');
  }
  await expect
    .poll(() => editor.lensRows())
    .toEqual(['○ Not run yet | Judge now', `✓ 100 · 2/2 met | ${actions}`]);
  expect(judge.requests).toHaveLength(calls);

  await editor.replaceWord('const rubric', 'Closes', 'Shuts');
  await expect(editor.lens('↻ Stale: edited since it passed')).toBeVisible();
  await expect(editor.statusBar).toHaveAttribute('aria-label', /Judge Lens: 1 stale\./);
  await keyboard.press('Control+z');
  await expect(editor.lens('✓ 100')).toBeVisible();

  await test.step('lenses appear though a new editor loses the focus at once', async () => {
    await editor.openFile('later.ts');
    await keyboard.press('F1');
    await expect.poll(() => editor.lensRows()).toEqual(['○ Not run yet | Judge now']);
    await editor.openFile('hours.test.ts');
  });

  judge.options.reply = () => ({ status: 401 });
  rmSync(join(project.root, '.judge/cache'), { recursive: true });
  await runVitest(project.root);
  await expect(editor.lens('⚠ Errored')).toBeVisible();
  await expect(editor.lens('✓')).toHaveCount(0);
});

test('markup in a reply or an error stays text in the hover, the lens and notices', async ({
  editor,
  project,
  judge,
}) => {
  const markup = '<script>a()</script> ![i](data:,x) [run](command:workbench.action.quit) $(bug) **b**';
  project.write(
    'markup.test.ts',
    `${vitestHead}test('markup', () =>\n  expect({ botResponse, rubric: ['Is fine'] }).toPassRubric());\nconst botResponse = '${markup} www.a.invalid';`,
  );
  judge.options.reply = () => JSON.stringify({ r1: { quote: '', why: markup, answer: 'no' } });
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('markup.test.ts');
  await expect(editor.lens('✗ 0')).toBeVisible();
  const hover = (await editor.hover('Is fine', 'toPassRubric')).locator('.markdown-hover', {
    hasText: 'test-judge',
  });
  const shown = (text: string | null) => text!.replaceAll('\u200b', '');
  expect(shown(await hover.textContent())).toContain(`${markup} www.a.invalid`);
  await expect(hover.locator('a, img, script, .codicon-bug')).toHaveCount(0);

  judge.options.reply = () => ({ status: 400, body: { error: { message: markup } } });
  await editor.page.keyboard.press('Escape');
  await editor.clickLens(/^Re-judge$/);
  const message = editor.notice('<script>').locator('.notification-list-item-message');
  expect(shown(await message.textContent())).toContain(markup);
  await expect(message.locator('a, img, .codicon-bug')).toHaveCount(0);
});
