import * as vscode from 'vscode';
import type { CaseDraft } from '../../records/dataset.js';
import { count } from '../../records/wording.js';
import type { Services } from '../services.js';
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
  const added = await services.datasets.add(uri.fsPath, drafts, root);
  const name = vscode.workspace.asRelativePath(uri);
  services.actions.notify(
    'Information',
    added > 0
      ? `Added ${count(added, 'unreviewed case')} to ${name}.`
      : `${name} already holds all of these cases.`,
    { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [uri] },
  );
}
