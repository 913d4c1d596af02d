import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.js';
import { heading, row, rows } from './panels-support.js';
import { read, runVitest, vitestHead } from './specs.js';

const head = `${vitestHead}const says = (word: string) => ({ botResponse: 'We open at nine.', rubric: [\`Says \${word}\`] });\n`;
const judged = (declare: string, word: string) =>
  `${declare}, () => expect(says('${word}')).toPassRubric());\n`;
const passed = '✓ 100 · 1/1 met';

test("a rename, a filtered run, a skip and a deletion leave only today's tests, in every view", async ({
  editor,
  project,
}) => {
  const { webview } = editor;
  const expectShown = async (lenses: string[], counts: string, titles: string[]) => {
    await expect.poll(() => editor.verdicts()).toEqual(lenses);
    await expect(editor.statusBar).toHaveAttribute('aria-label', new RegExp(`Judge Lens: ${counts}\\.`));
    await expect(editor.treeRow(/^(?!.*\.test\.ts).*(met|Not run)/)).toContainText(titles);
    await expect(editor.treeRow(/^(?!.*\.test\.ts).*(met|Not run)/)).toHaveCount(titles.length);
    await expect(webview.locator('.side-foot')).toContainText(`${titles.length} result`);
    await expect(rows(webview).first()).toContainText(titles[0]);
  };
  const write = async (first: string, second: string) => {
    await editor.line("import 'judge-lens").click({ position: { x: 5, y: 5 } });
    await editor.page.keyboard.press('Control+a');
    await editor.page.keyboard.insertText(head + first + second);
    await editor.page.keyboard.press('Control+s');
    await expect.poll(() => read(project.root, 'a.test.ts')).toBe(head + first + second);
  };
  const opens = judged("test('opens'", 'open');
  project.write('a.test.ts', head + judged("test('old name'", 'noon') + opens);
  project.write('b.test.ts', head + judged("test('elsewhere'", 'six'));
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('a.test.ts');
  await editor.openSideBar();
  await editor.command('View: Toggle Problems');
  await editor.clickLens('✗ 0');
  await expectShown(['✗ 0 · 0/1 met', passed], '2 failed, 1 passed', ['old name', 'opens', 'elsewhere']);
  await expect(editor.problems).toHaveCount(2);

  await test.step('renamed, fixed and run alone', async () => {
    await write(judged("test('new name'", 'nine'), opens);
    await runVitest(project.root, [], ['-t', 'new name']);
    await expectShown([passed, passed], '1 failed, 2 passed', ['new name', 'opens', 'elsewhere']);
    await expect(editor.problems).toHaveText([/Says six/]);
  });

  await test.step('a deleted file needs no run', async () => {
    rmSync(join(project.root, 'b.test.ts'));
    await expectShown([passed, passed], '2 passed', ['new name', 'opens']);
    await expect(editor.problems).toHaveCount(0);
  });

  await test.step('skipped', async () => {
    await write(judged("test.skip('new name'", 'nine'), opens);
    await runVitest(project.root);
    await expectShown(['○ Not run: skipped', passed], '1 not run, 1 passed', ['new name', 'opens']);
    await expect(editor.problems).toHaveCount(0);
    await row(webview, 'new name').click();
    await expect(webview.locator('.summary')).toContainText('Not run');
    await expect(webview.locator('.summary')).toContainText('Passed before');
    await expect(webview.getByRole('button', { name: 'Errored 0' })).toBeVisible();
  });

  await test.step('deleted', async () => {
    await write('', opens);
    await runVitest(project.root);
    await expectShown([passed], '1 passed', ['opens']);
  });
});

test('a failed repeat, a failed tool check and a broken beforeAll are never green', async ({
  editor,
  project,
}) => {
  const spec = (boot: string, tool: string) => `${head}import { beforeAll, describe } from 'vitest';
import { runAgentEval } from 'judge-lens/agent';
let calls = 0;
test('wavers', { repeats: 4 }, () => expect(says(calls++ === 1 ? 'noon' : 'nine')).toPassRubric());
const agent = () => ({ text: 'Done.', toolCalls: [{ name: 'lookUp' }] });
test('refunds', () => runAgentEval({ agent, async run(t) {
  await t.send('Refund me');
  t.completed();
  t.calledTool('${tool}');
} }));
describe('with a server', () => {
  beforeAll(() => { ${boot} });
  ${judged("test('served'", 'open')}});
`;
  project.write('a.test.ts', spec('', 'refund'));
  await runVitest(project.root);
  project.write('a.test.ts', spec("throw new Error('down');", 'refund'));
  await runVitest(project.root);
  await editor.open(project.root);
  await editor.openFile('a.test.ts');
  const others = (check: unknown) => ['✗ 4/5 passed', '✓ Passed', check, '○ Not run: the test failed first'];
  await expect
    .poll(() => editor.verdicts())
    .toEqual(others(expect.stringMatching(/^✗ Failed: Expected at least 1/)));
  await expect(editor.statusBar).toHaveAttribute('aria-label', /2 failed, 1 not run, 5 passed/);
  await editor.openSideBar();
  await editor.command('View: Toggle Problems');
  await expect(editor.problems).toHaveText([/Says noon/, /refund: Expected at least 1/, /failed before/]);

  await editor.clickLens('✗ Failed');
  await expect(heading(editor.webview)).toHaveText('refunds');
  await expect(editor.webview.getByLabel('Result', { exact: true })).toContainText('Expected at least 1');
  await expect(editor.webview.locator('.side-foot')).toContainText('8 results · 5 passed · 1 not run');

  await test.step('an edited check is stale until its test runs', async () => {
    await editor.command('View: Close All Editors');
    await editor.openFile('a.test.ts');
    await editor.replaceWord('t.calledTool', 'refund', 'lookUp');
    await editor.clickLens('Run Test', 'Stale');
    await expect.poll(() => editor.verdicts()).toEqual(others('✓ Passed'));
  });

  await test.step('a test that was not run is run from its lens', async () => {
    await editor.replaceWord('beforeAll(()', 'throw', 'void');
    await editor.clickLens('Run Test', 'Not run');
    await expect.poll(() => editor.verdicts()).toEqual(['✗ 4/5 passed', '✓ Passed', '✓ Passed', passed]);
  });
});
