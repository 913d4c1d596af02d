import { join } from 'node:path';
import * as vscode from 'vscode';
import { setUpProject } from '../../calibration/setup/set-up-project.js';
import { count } from '../../records/wording.js';
import { assertTrusted } from '../actions/actions.js';
import type { Services } from '../services.js';
import { pickProject } from '../workspace/pick-project.js';

/** Does what `judge-lens init` does, and opens the example test. */
export function registerSetUp({ actions, results, log }: Services): void {
  actions.command('setUpProject', async () => {
    assertTrusted();
    const root = await pickProject(results, 'Set Up Project');
    if (!root) return;
    const { changes, nextSteps } = setUpProject(root);
    for (const { action, file, what } of changes) log.info(`${action} ${file}: ${what}`);
    for (const step of nextSteps) log.info(`Next: ${step}`);
    await vscode.commands.executeCommand('judgeLens.refresh');
    const example = changes.find(({ file }) => /example\.(spec|test)\./.test(file));
    if (example) await vscode.window.showTextDocument(vscode.Uri.file(join(root, example.file)));
    const written = changes.filter(({ action }) => action !== 'kept').length;
    const done =
      written > 0
        ? `Wrote ${count(written, 'file')}, and overwrote none.`
        : 'The project was already set up.';
    actions.notify(
      'Information',
      `${done} Next: ${nextSteps[0]?.split('\n')[0]?.replace(/, or one of:$/, '.')}`,
      { title: 'Select Model', command: 'judgeLens.selectModel' },
      { title: 'Show All Steps', command: 'judgeLens.showLog' },
    );
  });
}
