import * as vscode from 'vscode';
import { type CaseChange, changeCase } from '../../calibration/dataset/edit.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { excerpt } from '../../records/wording.js';
import { inertText } from '../actions/inert-text.js';
import { registerLenses } from '../lenses/register-lenses.js';
import type { Services } from '../services.js';
import { datasetPattern } from './dataset-files.js';
import { type CaseLabel, labelCounts, labelsIn } from './labels.js';

/** Puts Flip and Confirm on each case of a dataset's JSON text, and the counts at its top. */
export function registerDatasetLenses(services: Services): void {
  registerLenses(services.context, ['json', 'jsonc'], provideCodeLenses);
  services.actions.command('changeCase', async (uri: vscode.Uri, clicked: CaseLabel, change: CaseChange) => {
    const document = await vscode.workspace.openTextDocument(uri);
    const source = { text: document.getText(), file: document.fileName };
    const alike = (await labelsIn(source)).filter(({ identity }) => identity === clicked.identity);
    const label = alike.length === 1 ? alike[0] : alike.find(({ index }) => index === clicked.index);
    await services.editDataset(document, (text) => {
      if (label && text === source.text) return changeCase(source, label.index, change);
      throw new JudgeError('INVALID_DATASET', 'That case has just changed, so it was left alone. Try again.');
    });
  });
}

async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  const text = document.getText();
  const isListed = vscode.languages.match({ pattern: datasetPattern() }, document) > 0;
  if (!isListed && !(/"expected"\s*:\s*"(pass|fail)"/.test(text) && text.includes('"input"'))) return [];
  const lensesAt = (offset: number, commands: vscode.Command[]): vscode.CodeLens[] => {
    const position = document.positionAt(offset);
    const offered = vscode.workspace.isTrusted ? commands : commands.slice(0, 1);
    return offered.map((command) => new vscode.CodeLens(new vscode.Range(position, position), command));
  };
  let labels: CaseLabel[];
  try {
    labels = await labelsIn({ text, file: document.fileName });
  } catch (error) {
    const cause = messageOf(error).replace(`${document.fileName}:`, 'Line ');
    return isListed ? lensesAt(0, [{ title: inertText(`⚠ ${excerpt(cause)}`), command: '' }]) : [];
  }
  const { uri } = document;
  return [
    ...lensesAt(0, [
      { title: labelCounts(labels), command: '' },
      { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [uri] },
      { title: 'Calibrate', command: 'judgeLens.calibrate', arguments: [uri] },
    ]),
    ...labels.flatMap((label) => lensesAt(label.offset, caseCommands(uri, label))),
  ];
}

function caseCommands(uri: vscode.Uri, label: CaseLabel): vscode.Command[] {
  const { expected, reviewed, judgeSaid } = label;
  const other = expected === 'pass' ? 'fail' : 'pass';
  const action = (title: string, change: CaseChange): vscode.Command => ({
    title,
    command: 'judgeLens.changeCase',
    arguments: [uri, label, change],
  });
  const state = reviewed
    ? `${expected === 'pass' ? '✓' : '✗'} Labelled ${expected}${judgeSaid === other ? ` · the judge said ${other}` : ''}`
    : `○ Unreviewed ${expected}`;
  return [
    { title: state, command: '' },
    action(`Flip to ${other}`, { expected: other }),
    ...(reviewed ? [] : [action('Confirm', { reviewed: true })]),
  ];
}
