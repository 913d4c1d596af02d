import * as vscode from 'vscode';
import { invalidInput } from '../../records/errors.js';
import { inertText } from '../actions/inert-text.js';
import { pickOne } from '../actions/pickers.js';
import type { ResultRef } from '../workspace/project-results.js';
import { byUrgency, type Entry } from './entry.js';
import type { LiveVerdicts, Spot } from './live-verdicts.js';
import { entryLine, responseOf, titleOf } from './wording.js';

/** The argument of a command that acts on results. The palette gives none, and a menu gives a `Uri`. */
export interface Target {
  results?: ResultRef[];
  /** An assertion that has no result yet. */
  unjudged?: { uri: vscode.Uri; position: vscode.Position };
}

/** The results that a command is about: those named, or else those of the assertion at the cursor. */
export async function resolveTarget(
  verdicts: LiveVerdicts,
  target: Target | undefined,
): Promise<{ entries: Entry[]; spot?: Spot }> {
  await verdicts.refresh();
  if (target?.results) {
    const entries = target.results.flatMap((ref) => verdicts.find(ref) ?? []);
    if (entries.length > 0) return { entries };
    throw invalidInput('That result is no longer on disk. Run its test again.');
  }
  const editor = vscode.window.activeTextEditor;
  const document = target?.unjudged
    ? await vscode.workspace.openTextDocument(target.unjudged.uri)
    : editor?.document;
  const position = target?.unjudged?.position ?? editor?.selection.active;
  if (document && position) {
    const offset = document.offsetAt(position);
    const spots = await verdicts.spotsIn(document);
    const spot =
      spots.findLast(({ call }) => call.from <= offset && offset <= call.to) ??
      spots.find(({ call }) =>
        [call.from, call.to].some((end) => document.positionAt(end).line === position.line),
      );
    if (spot) return { entries: spot.entries, spot };
  }
  throw invalidInput('Put the cursor on a judged assertion first.');
}

/** The only result, or the one that the user picks from a loop's. */
export async function pickEntry(entries: readonly Entry[], title: string): Promise<Entry | undefined> {
  if (entries.length === 0) throw invalidInput('This assertion has no verdict yet. Run its test.');
  if (entries.length === 1) return entries[0];
  const items = byUrgency(entries).map((entry) => ({
    entry,
    label: inertText(entryLine(entry)),
    description: inertText(titleOf(entry.result)),
    detail: inertText(responseOf(entry.result)),
  }));
  const options = { title, placeHolder: 'Which verdict?', matchOnDescription: true, matchOnDetail: true };
  return (await pickOne(items, options))?.entry;
}
