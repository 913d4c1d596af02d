// Regenerates docs/images from real VS Code and a real model's verdicts on the example, mistakes included.
// It needs code-server and Chromium, as the editor's tests do. The example's cache spares the model a second run.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { chromium } from '@playwright/test';
import { onPath, startCodeServer } from '../test/editor/code-server.js';
import { Editor } from '../test/editor/editor.js';
import { judgeExample } from './start/judge-example.js';

const example = resolve('examples/support-bot');
const images = 'docs/images';
const width = 1280;
const model = 'embedded/HuggingFaceTB/SmolLM2-1.7B-Instruct';
const harvested = 'tests/ai-judge/harvested.json';

function judgeLens(cwd: string, ...args: string[]): void {
  const cli = resolve('dist/esm/cli.js');
  // Exit code 1 is a failed gate, which is a result like any other.
  const { status } = spawnSync(process.execPath, [cli, ...args], { cwd, stdio: 'inherit' });
  if (status !== 0 && status !== 1)
    throw new Error(`judge-lens ${args.join(' ')} failed. See its output above.`);
}

async function photograph(editor: Editor): Promise<void> {
  const { page, webview } = editor;
  const shoot = async (name: string, height: number): Promise<void> => {
    await page.setViewportSize({ width, height });
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);
    await page.screenshot({ path: `${images}/${name}.png`, caret: 'hide' });
  };
  await editor.theme('Dark Modern');
  await editor.openFile('tests/support-bot.spec.ts');
  await editor.lens('Re-judge').first().waitFor();
  await editor.command('View: Show Judge Lens');
  await editor.treeRow('explains the refund').locator('.monaco-tl-twistie').click();
  await shoot('lens', 740);

  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.command('Judge: Open Report');
  await webview.getByRole('option', { name: 'wrong on purpose' }).click();
  await shoot('report', 680);

  await webview.getByRole('tab', { name: 'Calibration' }).click();
  await webview.getByRole('table', { name: 'Judges' }).waitFor();
  await shoot('calibration', 930);

  await editor.command('Judge: Review Labels');
  await editor.pick('harvested.json');
  await webview.getByText('Case 1 of').waitFor();
  await shoot('label-review', 600);
}

process.env.JUDGE_MODEL = model;
await judgeExample(example, console.log);
judgeLens(example, 'calibrate', '--min-accuracy', '0.7', '--max-false-pass', '0');
delete process.env.JUDGE_MODEL;

// The editor works on a copy, so that the example gains no harvested file.
const scratch = mkdtempSync(join(tmpdir(), 'judge-lens-screenshots-'));
const copy = join(scratch, 'support-bot');
cpSync(example, copy, { recursive: true, filter: (path) => !/(test-results|playwright-report)$/.test(path) });
writeFileSync(join(copy, '.env'), `JUDGE_MODEL=${model}\n`);
judgeLens(copy, 'calibrate', '--harvest', harvested);
mkdirSync(images, { recursive: true });

const server = await startCodeServer();
const browser = await chromium.launch({ executablePath: onPath('chromium', 'chromium-browser') });
try {
  const editor = new Editor(
    await browser.newPage({ viewport: { width, height: 800 }, deviceScaleFactor: 1.5 }),
  );
  await editor.open(copy, server.url);
  await photograph(editor);
} finally {
  await browser.close();
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
