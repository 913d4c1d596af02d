import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/temp-project.js';
import { expect, test } from './fixtures.js';
import { hoursSpec, runVitest } from './specs.js';

test('what the first release stored opens whole, stays beside a new run, and outlasts the worker', async ({
  editor,
  project,
  judge,
}) => {
  cpSync(join(repository, 'test/store/fixtures/v1'), project.root, { recursive: true });
  renameSync(join(project.root, 'judge'), join(project.root, '.judge'));
  const total = editor.webview.locator('.side-foot');
  await editor.open(project.root);

  await test.step('each verdict is on its line', async () => {
    await editor.openFile('bot.js');
    await expect
      .poll(() => editor.verdicts())
      .toEqual([
        '✓ .not: judged fail at 50 · 1/2 met',
        '✓ 100 · 1/1 met',
        '✓ 100 · 1/1 met · 4/4 votes',
        '✓ 100 · 1/1 met',
        expect.stringMatching(/^⚠ Errored: garbled/),
        '✓ 1.00 · 1/1 met',
      ]);
  });

  await test.step('the report has them, with the image, and the calibration', async () => {
    await editor.command('Judge: Open Report');
    await expect(total).toContainText('6 results · 5 passed');
    await editor.webview.locator('.row', { hasText: 'Shows apple' }).click();
    await expect(editor.webview.getByText('Shows apple').first()).toBeVisible();
    await expect(editor.webview.locator('img').first()).toHaveJSProperty('naturalWidth', 1);
    await editor.webview.getByRole('tab', { name: 'Calibration' }).click();
    await expect(editor.webview.getByText('4 reviewed cases').first()).toBeVisible();
    await editor.webview.getByRole('tab', { name: 'Results' }).click();
    expect(judge.requests).toEqual([]);
  });

  await test.step('a config file that ends the worker fails its command, and results go on arriving', async () => {
    project.write('config/aiJudge.config.js', 'process.exit(3);');
    await editor.command('Judge: Harvest');
    await expect(editor.notice('worker stopped: exit code 3')).toBeVisible();
    rmSync(join(project.root, 'config'), { recursive: true });
    project.write('hours.test.ts', hoursSpec);
    await runVitest(project.root);
    await expect(total).toContainText('7 results · 5 passed');
  });
});
