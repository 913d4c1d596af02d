import * as vscode from 'vscode';
import { openProject } from '../project/project.js';
import { Actions, assertTrusted } from './actions/actions.js';
import { editDataset } from './datasets/edit-dataset.js';
import { StoredKeys } from './models/stored-keys.js';
import { registerPanels } from './panels/register-panels.js';
import type { Services } from './services.js';
import { WorkspaceResults } from './workspace/workspace-results.js';

/** Starts the extension. It reads results, and makes no call until a user asks for one. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Judge Lens', { log: true });
  const results = new WorkspaceResults(log);
  const keys = new StoredKeys(context.secrets);
  context.subscriptions.push(log, results);
  const run = async (name: string, ...args: unknown[]): Promise<void> => {
    await vscode.commands.executeCommand(`judgeLens.${name}`, ...args);
  };
  const services: Services = {
    context,
    log,
    results,
    actions: new Actions(context, log),
    async openProject(folder) {
      assertTrusted();
      return openProject(folder, [await keys.layer()]);
    },
    rejudge: (result) => run('rejudge', { results: [result] }),
    rejudgeWith: (result) => run('rejudgeWith', { results: [result] }),
    label: (result, expected) => run('label', { results: [result], expected }),
    goTo: (result) => run('goTo', { results: [result] }),
    editDataset,
  };
  registerPanels(services);
  services.actions.command('showLog', () => log.show());
}
