import * as vscode from 'vscode';
import { openDocumentAt } from '../panels/documents.js';

/** How long the editor is given to notice by itself. */
const patienceMs = 500;
let timer: NodeJS.Timeout | undefined;

/**
 * Has the side bar and the open text show a dataset that was just written. The editor's watcher never sees a folder
 * that was made together with its parent, as a first harvest makes it.
 */
export function showWritten(file: string): void {
  const document = openDocumentAt(file);
  const version = document?.version;
  clearTimeout(timer);
  timer = setTimeout(() => {
    void vscode.commands.executeCommand('judgeLens.refresh');
    if (!document || document.isDirty || document.version !== version) return;
    // This is the only way to have a file read again, and it acts on the active tab. Others are read when they are shown.
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    if (input instanceof vscode.TabInputText && input.uri.toString() === document.uri.toString()) {
      void vscode.commands.executeCommand('workbench.action.files.revert');
    }
  }, patienceMs);
}
