import * as vscode from 'vscode';
import type { CaseRef } from '../../records/case-ref.js';
import { isByPerson, type Label } from '../../records/dataset.js';
import { messageOf } from '../../records/errors.js';
import { excerpt } from '../../records/wording.js';
import { assertTrusted } from '../actions/actions.js';
import { inertText } from '../actions/inert-text.js';
import { registerLenses } from '../lenses/register-lenses.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { isDataset, isListed } from './dataset-files.js';
import { type CaseLabel, labelCounts } from './labels.js';

/** The editor takes a file's lenses in one go, so a file with more cases has them only around what is in view. */
const mostCases = 500;
/** About how many lines that is, above and below. */
const reach = 150;

const read = new WeakMap<vscode.TextDocument, { version: number; labels: Promise<CaseLabel[]> }>();
/** For a long file, the views that its lenses were made for. */
const madeFor = new WeakMap<vscode.TextDocument, string>();

/** Puts Flip and Confirm on each case of a dataset's JSON text, and the counts at its top. */
export function registerDatasetLenses(services: Services): void {
  const redraw = registerLenses(services.context, ['json', 'jsonc'], provideCodeLenses);
  const onView = ({ document }: vscode.TextEditor): void => {
    if (madeFor.has(document) && madeFor.get(document) !== viewsOf(document).join()) redraw();
  };
  services.context.subscriptions.push(
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => onView(textEditor)),
    vscode.window.onDidChangeVisibleTextEditors((editors) => editors.forEach(onView)),
  );
  services.actions.command('labelCase', (uri: vscode.Uri, ref: CaseRef, expected: Label) => {
    assertTrusted();
    return services.datasets.label(uri.fsPath, { ref, change: { expected } });
  });
}

/** One reading at a time, so that typing in a long file leaves no queue of outdated ones. */
async function labelsOf(document: vscode.TextDocument): Promise<CaseLabel[]> {
  await read.get(document)?.labels.catch(() => undefined);
  const { version, fileName: file } = document;
  let known = read.get(document);
  if (known?.version !== version) {
    known = { version, labels: inWorker('labelsIn', { text: document.getText(), file }) };
    read.set(document, known);
  }
  return known.labels;
}

/** The lines at which a document is in view, in steps of `reach`. Folding can put far-apart ones on one screen. */
function viewsOf(document: vscode.TextDocument): number[] {
  const steps = vscode.window.visibleTextEditors
    .filter((editor) => editor.document === document)
    .flatMap(({ visibleRanges }) => visibleRanges.flatMap(({ start, end }) => [start.line, end.line]));
  return [...new Set(steps.map((line) => Math.round(line / reach) * reach))];
}

function nearView(document: vscode.TextDocument, labels: CaseLabel[]): CaseLabel[] {
  madeFor.delete(document);
  if (labels.length <= mostCases) return labels;
  const views = viewsOf(document);
  madeFor.set(document, views.join());
  const offsetOf = (line: number): number => document.offsetAt(new vscode.Position(Math.max(line, 0), 0));
  const spans = views.map((line) => [offsetOf(line - reach), offsetOf(line + reach)] as const);
  return labels
    .filter(({ offset }) => spans.some(([from, to]) => from <= offset && offset <= to))
    .slice(0, 2 * mostCases);
}

async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
  if (!isDataset(document)) return [];
  const lensesAt = (offset: number, commands: vscode.Command[]): vscode.CodeLens[] => {
    const position = document.positionAt(offset);
    const offered = vscode.workspace.isTrusted ? commands : commands.slice(0, 1);
    return offered.map((command) => new vscode.CodeLens(new vscode.Range(position, position), command));
  };
  let labels: CaseLabel[];
  try {
    labels = await labelsOf(document);
  } catch (error) {
    const cause = messageOf(error).replace(`${document.fileName}:`, 'Line ');
    return isListed(document) ? lensesAt(0, [{ title: inertText(`⚠ ${excerpt(cause)}`), command: '' }]) : [];
  }
  const { uri } = document;
  return [
    ...lensesAt(0, [
      { title: labelCounts(labels), command: '' },
      { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [uri] },
      { title: 'Calibrate', command: 'judgeLens.calibrate', arguments: [uri] },
    ]),
    ...nearView(document, labels).flatMap((label) => lensesAt(label.offset, caseCommands(uri, label))),
  ];
}

function caseCommands(uri: vscode.Uri, label: CaseLabel): vscode.Command[] {
  const { ref, expected, reviewed, modelLabelled, judgeSaid } = label;
  const other = expected === 'pass' ? 'fail' : 'pass';
  const action = (title: string, given: Label): vscode.Command => ({
    title,
    command: 'judgeLens.labelCase',
    arguments: [uri, ref, given],
  });
  const given = `${expected === 'pass' ? '✓' : '✗'} ${modelLabelled ? 'Model-labelled' : 'Labelled'} ${expected}`;
  const state = reviewed
    ? given + (judgeSaid === other ? ` · the judge said ${other}` : '')
    : `○ Unreviewed ${expected}`;
  return [
    { title: state, command: '' },
    action(`Flip to ${other}`, other),
    ...(isByPerson(label) ? [] : [action('Confirm', expected)]),
  ];
}
