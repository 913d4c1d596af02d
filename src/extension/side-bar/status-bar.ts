import * as vscode from 'vscode';
import { loadSettings, type Setting, settingsFiles } from '../../project/settings.js';
import { shortModel } from '../../records/model-names.js';
import { excerpt } from '../../records/wording.js';
import { inertText, markdownText } from '../actions/inert-text.js';
import type { Services } from '../services.js';
import { countStates } from '../verdicts/entry.js';
import { activeRoot } from '../workspace/pick-project.js';
import { countsText, stateIcons } from './states.js';

/** Shows the workspace's counts, and the judge of the project at hand. */
export function registerStatusBar({ context, results, verdicts }: Services): void {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left, 10);
  item.name = 'Judge Lens';
  item.command = 'judgeLens.openReport';

  const update = (): void => {
    const root = activeRoot(results) ?? verdicts.entries[0]?.root ?? results.projects[0]?.root;
    const named = root === undefined ? undefined : namedJudge(root);
    const lastUsed = verdicts.entries.find(
      (entry) => entry.root === root && entry.result.verdict?.votes.length,
    );
    const judge = named?.value ?? lastUsed?.result.verdict?.judge;
    if (verdicts.entries.length === 0 && !judge) return item.hide();

    const counts = countStates(verdicts.entries);
    const figures = (['pass', 'fail', 'error', 'notRun', 'stale'] as const)
      .filter((state) => counts[state] > 0)
      .map((state) => `$(${stateIcons[state].icon}) ${counts[state]}`);
    const shortName = shortModel(judge ?? 'no judge');
    item.text = ['$(law)', inertText(excerpt(shortName, 32)), ...figures].join(' ');
    const summary = countsText(counts) || 'no verdicts yet';
    const source = named ? `from ${named.source}` : 'as last used';
    const lines = [`Judge Lens: ${summary}`, judge ? `Judge: ${judge} (${source})` : 'No judge is named'];
    item.accessibilityInformation = { label: lines.join('. ') };
    item.tooltip = new vscode.MarkdownString(
      [...lines.map(markdownText), '[Select Model](command:judgeLens.selectModel)'].join('\n\n'),
    );
    item.tooltip.isTrusted = { enabledCommands: ['judgeLens.selectModel'] };
    item.show();
  };

  const settings = vscode.workspace.createFileSystemWatcher(`**/{${Object.values(settingsFiles).join(',')}}`);
  context.subscriptions.push(
    item,
    settings,
    ...[settings.onDidCreate, settings.onDidChange, settings.onDidDelete].map((on) => on(update)),
    verdicts.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

function namedJudge(root: string): Setting | undefined {
  try {
    return loadSettings(root, [])('JUDGE_MODEL');
  } catch {
    // The next action reports a broken settings file, with its line.
    return undefined;
  }
}
