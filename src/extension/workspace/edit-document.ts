import * as vscode from 'vscode';
import type { TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';

/** Applies edits, worked out from the text on screen, as one undo step. It saves nothing. */
export async function editDocument(
  document: vscode.TextDocument,
  editsOf: (text: string) => readonly TextEdit[] | Promise<readonly TextEdit[]>,
): Promise<void> {
  let version: number;
  let edits: readonly TextEdit[];
  // Typing goes on while the edits are worked out, and would leave them pointing at other text.
  do {
    ({ version } = document);
    edits = await editsOf(document.getText());
  } while (version !== document.version);
  if (edits.length === 0) return;
  if (document.isClosed)
    throw new JudgeError('STORAGE', `${document.fileName} has just been closed. Try again.`);
  const change = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of edits) {
    const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
    change.replace(document.uri, range, content);
  }
  if (!(await vscode.workspace.applyEdit(change))) {
    throw new JudgeError('STORAGE', `${document.fileName} is read-only or has just changed. Try again.`);
  }
}

/** `editDocument`, and then a save, unless the document had unsaved changes. */
export async function editAndSave(...[document, editsOf]: Parameters<typeof editDocument>): Promise<void> {
  const wasSaved = !document.isDirty;
  await editDocument(document, editsOf);
  if (wasSaved && document.isDirty && !(await document.save()) && document.isDirty) {
    throw new JudgeError('STORAGE', `${document.fileName} was edited, but could not be saved.`);
  }
}
