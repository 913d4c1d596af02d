import * as vscode from 'vscode';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { pathKey } from '../workspace/path-key.js';

export function openDocumentAt(path: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === 'file' && pathKey(uri.fsPath) === pathKey(path),
  );
}

/** A file's text, if it has unsaved edits. */
export function unsavedAt(path: string): DatasetText | undefined {
  const document = openDocumentAt(path);
  return document?.isDirty ? { text: document.getText(), file: document.fileName } : undefined;
}

/** Shows a dataset's text at a line, counted from 1. */
export async function showLine(uri: vscode.Uri, line: number, viewColumn?: vscode.ViewColumn): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  await vscode.window.showTextDocument(uri, { selection, viewColumn, preview: false });
}
