import * as vscode from 'vscode';
import { invalidInput } from '../../records/errors.js';
import type { Panels } from '../panels/register-panels.js';
import type { Services } from '../services.js';
import { byUrgency, type Place } from './entry.js';
import { resolveTarget, type Target } from './targets.js';

export function rangeOf({ line, column, length }: Place): vscode.Range {
  const start = new vscode.Position(Math.max(line - 1, 0), Math.max(column - 1, 0));
  return new vscode.Range(start, start.translate(0, length));
}

/** From a result to its line, and from a line to its result in the report. */
export function registerNavigation({ actions, verdicts }: Services, panels: Panels): void {
  actions.command('goTo', async (target: Target, options?: { preserveFocus: boolean }) => {
    const place = (await resolveTarget(verdicts, target)).entries[0]?.place;
    if (!place) {
      throw invalidInput('No line was recorded for this verdict. Run the tests here to get one.');
    }
    const uri = vscode.Uri.file(place.path);
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.fileName === uri.fsPath);
    await vscode.window.showTextDocument(uri, {
      selection: rangeOf(place),
      viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
      preserveFocus: options?.preserveFocus,
    });
  });
  actions.command('showVerdict', async (target?: Target) => {
    const [entry] = byUrgency((await resolveTarget(verdicts, target)).entries);
    if (!entry) throw invalidInput('This assertion has no verdict yet. Run its test.');
    panels.revealResult({ root: entry.root, id: entry.id });
  });
}
