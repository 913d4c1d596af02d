import * as vscode from 'vscode';
import { changeCase } from '../../calibration/dataset/edit.js';
import { loadDataset, parseDataset } from '../../calibration/dataset/read.js';
import type { Dataset, DatasetCase } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import { listOf } from '../../records/input.js';
import type { CaseRef, LabelChange } from '../../records/messages.js';
import { assertTrusted } from '../actions/actions.js';
import type { Services } from '../services.js';
import { pathKey } from '../workspace/path-key.js';

const parsed = new WeakMap<vscode.TextDocument, { version: number; dataset: Dataset }>();

/** A document's cases as they stand on screen. It throws if the text is not a dataset. */
export function datasetIn(document: vscode.TextDocument): Dataset {
  const { version } = document;
  let known = parsed.get(document);
  if (known?.version !== version) {
    known = { version, dataset: parseDataset(document.getText(), document.fileName) };
    parsed.set(document, known);
  }
  return known.dataset;
}

export function openDocumentAt(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && pathKey(uri.fsPath) === pathKey(path),
  );
}

/** A dataset with its unsaved edits, if it has any. */
export function datasetAt(path: string): Dataset {
  const document = openDocumentAt(path);
  return document?.isDirty ? datasetIn(document) : loadDataset(path);
}

/** The case that a page meant. A label must never land on another. */
export function caseIn({ cases }: Dataset, { index, material }: CaseRef): DatasetCase {
  const labelled = cases[index];
  if (labelled?.key === material) return labelled;
  throw new JudgeError(
    'INVALID_DATASET',
    'That case has just been edited or moved, so nothing was done. Try again.',
  );
}

/** Applies a person's change to one case, as a minimal edit that can be undone. */
export function editCase(
  services: Services,
  document: vscode.TextDocument,
  target: CaseRef,
  { requirement, ...change }: LabelChange,
): Promise<void> {
  assertTrusted();
  return services.editDataset(document, (text) => {
    const { input, requirements: before = [] } = caseIn(datasetIn(document), target);
    const requirements =
      requirement &&
      listOf(input.rubric).map((_, item) =>
        item === requirement.item ? requirement.met : (before[item] ?? null),
      );
    return changeCase({ text, file: document.fileName }, target.index, { ...change, requirements });
  });
}

/** Shows a dataset's text at a line, counted from 1. */
export async function showLine(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn, preview: false });
}
