import { record, specFile } from '../report/recorded-project.js';
import { dotenvOf, expect, test } from './fixtures.js';
import { button, rows } from './panels-support.js';
import { read } from './specs.js';

test.beforeEach(async ({ project, editor }) => {
  project.write(specFile, 'await expect(reply).toPassRubric();\n');
  await record(project, 'gives the time', 1, { botResponse: 'At noon.', rubric: ['Says noon'] });
  await editor.open(project.root);
});

test('the report takes the keyboard when it has loaded, but not from the palette or a picker', async ({
  editor,
  page,
}) => {
  await expect(editor.statusBar).toBeVisible();
  const view = editor.webview;
  const reportTab = page.locator('.tab.active', { hasText: 'Judge Report' });
  const widget = page.locator('.quick-input-widget');
  // The page is held back, so that the palette is sure to open before it has loaded.
  let paletteOpened = Promise.resolve();
  await page.route('**/webview/browser/pre/index.html*', (route) =>
    paletteOpened.then(() => route.continue()),
  );

  for (const when of ['opened', 'shown again']) {
    await test.step(`the palette stays open while the report is ${when}`, async () => {
      let release = () => {};
      paletteOpened = new Promise((resolve) => (release = resolve));
      await page.keyboard.press('F1');
      await editor.input.fill('>Judge: Open Report');
      await editor.pick('Judge: Open Report');
      await expect(reportTab).toBeVisible();
      await expect(editor.input).toHaveAttribute('placeholder', 'Opening Judge Report…');
      await page.keyboard.press('F1');
      await expect(editor.input).toHaveValue('>');
      release();
      await expect(view.locator('.summary')).toContainText('Passed');
      await page.keyboard.type('Judge: Show', { delay: 30 });
      await expect(editor.input).toHaveValue('>Judge: Show');
      await expect(widget).toBeVisible();
      await editor.openFile('package.json');
      await expect(page.locator('iframe.webview')).toHaveCount(0);
    });
  }

  await editor.command('Judge: Open Report');
  await expect(rows(view)).toHaveCount(1);
  await expect.poll(() => view.locator('body').evaluate(() => document.hasFocus())).toBe(true);
  await page.keyboard.type('/dusk', { delay: 30 });
  await expect(view.getByRole('textbox')).toHaveValue('dusk');

  await test.step('each kind of picker outlasts a loss of the focus', async () => {
    const loseFocus = async (title: string) => {
      await expect(editor.input).toHaveAttribute('placeholder', title);
      await view.locator('.side-foot').click();
      await expect(editor.input).not.toBeFocused();
    };
    await button(view, 'Re-judge with…').click();
    await loseFocus("A trial: the test's verdict stays as it is");
    await editor.input.fill('A jury');
    await editor.pick('A jury');
    await loseFocus('Pick the jurors');
    await editor.pick('Another model');
    await page.getByRole('button', { name: 'OK' }).click();
    await loseFocus('openai/<model>');
    await editor.input.fill('rival');
    await expect(widget).toBeVisible();
    await editor.input.press('Escape');
    await expect(widget).toBeHidden();
  });
});

test('Select Model refuses an id that nothing serves, and Set API Key is offered only where it helps', async ({
  editor,
  project,
  judge,
}) => {
  project.write('.env', 'JUDGE_MODEL=test-judge\n');
  await editor.command('Judge: Select Model');
  await editor.pick('Another model');
  await editor.answer('A model id', 'gpt-typo');
  await expect(editor.notice('No provider serves "gpt-typo"')).toBeVisible();
  expect(read(project.root, '.env')).toBe('JUDGE_MODEL=test-judge\n');

  judge.options.reply = () => ({ status: 401 });
  await editor.command('Judge: Open Report');
  const offeredAfter = async (advice: string) => {
    await editor.command('Notifications: Clear All Notifications');
    await button(editor.webview, /^Re-judge$/).click();
    return editor.notice(advice).locator('.monaco-button');
  };
  const storeKey = async (provider: string) => {
    await editor.command('Judge: Set API Key');
    await editor.pick(provider);
    await editor.answer('secret storage', 'stored-key-0123456789');
  };

  project.write('.env', dotenvOf({ ...judge.env, JUDGE_API_KEY: 'wrong-key-0123456789' }));
  await expect(await offeredAfter('JUDGE_API_KEY (from .env)')).toHaveText(['Show Log']);
  await storeKey('this project uses the one from .env');
  await expect(editor.notice('goes on using the one from .env')).toBeVisible();

  project.write('.env', dotenvOf(judge.env));
  await expect(await offeredAfter("from the editor's secret storage")).toHaveText(['Set API Key']);
});
