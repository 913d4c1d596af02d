import pLimit from 'p-limit';
import * as vscode from 'vscode';
import type { TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import type { Services } from '../services.js';

// Each edit is worked out from the text that the one before it left.
const inTurn = pLimit(1);

/** See `Services.editDataset`. */
export const editDataset: Services['editDataset'] = (document, editsOf) =>
  inTurn(async () => {
    let version: number;
    let edits: readonly TextEdit[];
    // Typing goes on while the edits are worked out, and would leave them pointing at other text.
    do {
      ({ version } = document);
      edits = await editsOf(document.getText());
    } while (version !== document.version);
    if (document.isClosed)
      throw new JudgeError('STORAGE', `${document.fileName} has just been closed. Try again.`);
    const wasSaved = !document.isDirty;
    const change = new vscode.WorkspaceEdit();
    for (const { offset, length, content } of edits) {
      const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + length));
      change.replace(document.uri, range, content);
    }
    if (change.size === 0) return;
    if (!(await vscode.workspace.applyEdit(change))) {
      throw new JudgeError('STORAGE', `${document.fileName} is read-only or has just changed. Try again.`);
    }
    if (wasSaved && !(await document.save()) && document.isDirty) {
      throw new JudgeError('STORAGE', `${document.fileName} was edited, but could not be saved.`);
    }
  });
