import * as vscode from 'vscode';
import { needsNoJudge } from '../../records/result.js';
import { inertText } from '../actions/inert-text.js';
import { literalInputOf } from '../rejudge/edited-input.js';
import { unsurePairing } from '../rejudge/plan.js';
import type { Services } from '../services.js';
import type { Spot } from '../verdicts/live-verdicts.js';
import type { Target } from '../verdicts/targets.js';
import { marks, summaryOf } from '../verdicts/wording.js';
import { isFromEditor } from '../workspace/editor-results.js';
import { registerLenses } from './register-lenses.js';

export const scriptLanguages = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];

/** Puts each assertion's verdict and actions above it. */
export function registerAssertionLenses({ context, verdicts }: Services): void {
  const redraw = registerLenses(context, scriptLanguages, async (document) => {
    const lenses: vscode.CodeLens[] = [];
    for (const spot of await verdicts.spotsIn(document)) {
      const position = document.positionAt(spot.call.from);
      const range = new vscode.Range(position, position);
      lenses.push(
        ...commandsOf(spot, document.uri, position).map((command) => new vscode.CodeLens(range, command)),
      );
    }
    return lenses;
  });
  // The first lenses wait for the first results, so those need no second drawing.
  void verdicts.ready.then(() => verdicts.onDidChange(redraw, undefined, context.subscriptions));
}

function commandsOf(
  { call, entries, unsure }: Spot,
  uri: vscode.Uri,
  position: vscode.Position,
): vscode.Command[] {
  const isJudged = entries.length > 0;
  const target: Target = isJudged ? { results: entries } : { unjudged: { uri, position } };
  const action = (title: string, name: string, tooltip: string): vscode.Command => ({
    title,
    tooltip,
    command: `judgeLens.${name}`,
    arguments: [target],
  });
  const title = inertText(
    unsure.length > 0 ? `${marks.stale} Stale: its test was edited` : summaryOf(entries),
  );
  const summary = isJudged ? action(title, 'showVerdict', 'Show why, in the report') : { title, command: '' };
  if (!vscode.workspace.isTrusted) return [summary];
  if (!isJudged) {
    const judgeNow = action(
      'Judge now',
      'rejudge',
      'It is made of literals, so it can be judged without its test',
    );
    const ran = unsure.filter(({ result }) => !isFromEditor(result));
    const runTest = { ...action('Run Test', 'runTest', unsurePairing), arguments: [{ results: ran }] };
    return [summary, ...(literalInputOf(call) ? [judgeNow] : []), ...(ran.length > 0 ? [runTest] : [])];
  }
  if (entries.every(({ result }) => result.notRun === 'skipped')) return [summary];
  if (entries.every(({ result }) => result.notRun ?? needsNoJudge(result)))
    return [summary, action('Run Test', 'runTest', 'Nothing was recorded that a judge could be asked again')];
  return [
    summary,
    action('Re-judge', 'rejudge', 'Judge the recorded response again, by the rubric as it is now'),
    action(
      'Re-judge with…',
      'rejudgeWith',
      'Try another model, more samples or a jury. The verdict stays as it is',
    ),
    ...(entries.some(({ result }) => result.verdict)
      ? [action('Label', 'label', 'Save this case to a dataset, as pass or fail')]
      : []),
  ];
}
