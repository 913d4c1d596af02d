import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Services } from '../services.js';
import type { Entry } from '../verdicts/entry.js';
import { rangeOf } from '../verdicts/navigation.js';
import { problemsOf, voteErrorsOf } from '../verdicts/wording.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';

/** The editor itself shows no more than this for one file. */
const mostPerFile = 1000;

/** Lists unmet requirements and judge errors in Problems. A stale verdict has none. */
export function registerProblems({ context, verdicts }: Services): void {
  const collection = vscode.languages.createDiagnosticCollection('judgeLens');
  let shown = new Map<string, string>();
  const update = oneAtATime(async () => {
    const byFile = new Map<string, Map<string, vscode.Diagnostic>>();
    for (const entry of verdicts.entries) {
      if (entry.stale || !entry.place) continue;
      if (entry.result.outcome === 'pass' && voteErrorsOf(entry.result).length === 0) continue;
      const rows = byFile.get(entry.place.path) ?? new Map<string, vscode.Diagnostic>();
      byFile.set(entry.place.path, rows);
      if (rows.size < mostPerFile) addRows(rows, entry, rangeOf(entry.place));
    }
    const before = shown;
    shown = new Map();
    for (const [path, rows] of byFile) {
      shown.set(path, [...rows.keys()].join('\n'));
      if (shown.get(path) !== before.get(path)) collection.set(vscode.Uri.file(path), [...rows.values()]);
      // The editor converts each row as it is set, and other extensions share this thread.
      await setImmediate();
    }
    for (const path of before.keys()) if (!shown.has(path)) collection.delete(vscode.Uri.file(path));
  });
  context.subscriptions.push(collection, verdicts.onDidChange(update));
}

/** Rows are keyed by all that they show, so a loop that fails alike many times gives one. */
function addRows(rows: Map<string, vscode.Diagnostic>, { result }: Entry, range: vscode.Range): void {
  const levels = vscode.DiagnosticSeverity;
  for (const [message, severity] of [
    ...problemsOf(result).map((text) => [text, result.soft ? levels.Warning : levels.Error] as const),
    ...voteErrorsOf(result).map((text) => [text, levels.Warning] as const),
  ]) {
    rows.set(
      `${range.start.line} ${range.start.character} ${severity} ${message}`,
      Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'Judge Lens' }),
    );
  }
}
