import * as vscode from 'vscode';
import type { CaseDraft } from '../../records/dataset.js';
import { count } from '../../records/wording.js';
import { openDocumentAt } from '../panels/documents.js';
import type { Services } from '../services.js';
import { inWorker } from '../worker/in-worker.js';
import { targetDataset } from './dataset-files.js';

/** Adds unreviewed cases to one of a project's datasets, or to `dataset`, and offers to review them. */
export async function addDrafts(
  services: Services,
  root: string,
  drafts: CaseDraft[],
  dataset?: vscode.Uri,
): Promise<void> {
  const uri = dataset ?? (await targetDataset(services.context.workspaceState, root, 'Add Cases'));
  if (!uri) return;
  const document = openDocumentAt(uri.fsPath);
  let added = 0;
  if (document) {
    await services.editDataset(document, async (text) => {
      const outcome = await inWorker('addCases', { text, file: document.fileName }, drafts, root);
      added = outcome.added;
      return outcome.edits;
    });
  } else {
    // Nobody could undo it, and the editor would copy every new case through the host twice.
    added = await inWorker('addCasesToFile', uri.fsPath, drafts, root);
    // A watcher misses a file whose folders were made together with it.
    void vscode.commands.executeCommand('judgeLens.refresh');
  }
  const name = vscode.workspace.asRelativePath(uri);
  services.actions.notify(
    'Information',
    added > 0
      ? `Added ${count(added, 'unreviewed case')} to ${name}.`
      : `${name} already holds all of these cases.`,
    { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [uri] },
  );
}
