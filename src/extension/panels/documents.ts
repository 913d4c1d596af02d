import * as vscode from 'vscode';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import type { CaseRef, LabelChange } from '../../records/messages.js';
import { assertTrusted } from '../actions/actions.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { pathKey } from '../workspace/path-key.js';

export function textOf(document: vscode.TextDocument): DatasetText {
  return { text: document.getText(), file: document.fileName };
}

export function openDocumentAt(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && pathKey(uri.fsPath) === pathKey(path),
  );
}

/** A file's text, if it has unsaved edits. */
export function unsavedAt(path: string): DatasetText | undefined {
  const document = openDocumentAt(path);
  return document?.isDirty ? textOf(document) : undefined;
}

/** Applies a person's change to one case, as a minimal edit that can be undone. */
export function editCase(
  services: Services,
  document: vscode.TextDocument,
  target: CaseRef,
  change: LabelChange,
): Promise<void> {
  assertTrusted();
  return services.editDataset(document, (text) =>
    inWorker('caseEdits', { text, file: document.fileName }, target, change),
  );
}

/** Shows a dataset's text at a line, counted from 1. */
export async function showLine(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn, preview: false });
}
