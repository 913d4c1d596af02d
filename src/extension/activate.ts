import * as vscode from 'vscode';
import { openProject } from '../project/project.js';
import { Actions, assertTrusted } from './actions/actions.js';
import { registerCalibrate } from './calibration/calibrate-command.js';
import { registerHarvest } from './calibration/harvest-command.js';
import { registerProbe } from './calibration/probe-command.js';
import { registerDatasetLenses } from './datasets/dataset-lenses.js';
import { registerLabel } from './datasets/label.js';
import { createDatasetWriter } from './datasets/unsaved-datasets.js';
import { registerAssertionLenses } from './lenses/assertion-lenses.js';
import { registerHover } from './lenses/hover.js';
import { registerProblems } from './lenses/problems.js';
import { registerModels } from './models/register-models.js';
import { StoredKeys } from './models/stored-keys.js';
import { registerPanels } from './panels/register-panels.js';
import { registerRejudge } from './rejudge/register-rejudge.js';
import type { Services } from './services.js';
import { registerSetUp } from './setup/set-up-command.js';
import { registerStatusBar } from './side-bar/status-bar.js';
import { registerTrees } from './side-bar/tree.js';
import { LiveVerdicts } from './verdicts/live-verdicts.js';
import { registerNavigation } from './verdicts/navigation.js';
import { WorkspaceResults } from './workspace/workspace-results.js';

const features = [
  registerAssertionLenses,
  registerHover,
  registerProblems,
  registerNavigation,
  registerRejudge,
  registerLabel,
  registerDatasetLenses,
  registerCalibrate,
  registerHarvest,
  registerProbe,
  registerSetUp,
  registerStatusBar,
  registerTrees,
];

/** Starts the extension. It reads results, and makes no call until a user asks for one. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Judge Lens', { log: true });
  const results = new WorkspaceResults();
  const verdicts = new LiveVerdicts(results, log);
  const keys = new StoredKeys(context.secrets);
  context.subscriptions.push(log, results, verdicts);
  const run = async (name: string, ...args: unknown[]): Promise<void> => {
    await vscode.commands.executeCommand(`judgeLens.${name}`, ...args);
  };
  const services: Services = {
    context,
    log,
    results,
    verdicts,
    actions: new Actions(context, log),
    async openProject(folder) {
      assertTrusted();
      return openProject(folder, [await keys.layer()]);
    },
    rejudge: (result) => run('rejudge', { results: [result] }),
    rejudgeWith: (result) => run('rejudgeWith', { results: [result] }),
    label: (result, expected) => run('label', { results: [result], expected }),
    goTo: (result) => run('goTo', { results: [result] }),
    datasets: createDatasetWriter(context, log),
  };
  const panels = registerPanels(services);
  registerModels(services, keys);
  for (const register of features) register(services, panels);
  services.actions.command('showLog', () => log.show());
}
