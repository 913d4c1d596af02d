import * as vscode from 'vscode';
import { addCases } from '../../calibration/dataset/add-cases.js';
import type { CaseDraft } from '../../records/dataset.js';
import { count } from '../../records/wording.js';
import type { Services } from '../services.js';
import { openTargetDataset } from './dataset-files.js';

/** Adds unreviewed cases to one of a project's datasets, or to `dataset`, and offers to review them. */
export async function addDrafts(
  services: Services,
  root: string,
  drafts: CaseDraft[],
  dataset?: vscode.Uri,
): Promise<void> {
  const document = await (dataset
    ? vscode.workspace.openTextDocument(dataset)
    : openTargetDataset(services.context.workspaceState, root, 'Add Cases'));
  if (!document) return;
  let added = 0;
  await services.editDataset(document, (text) => {
    const outcome = addCases({ text, file: document.fileName }, drafts, root);
    added = outcome.added;
    return outcome.edits;
  });
  const name = vscode.workspace.asRelativePath(document.uri);
  services.actions.notify(
    'Information',
    added > 0
      ? `Added ${count(added, 'unreviewed case')} to ${name}.`
      : `${name} already holds all of these cases.`,
    { title: 'Review Labels', command: 'judgeLens.reviewLabels', arguments: [document.uri] },
  );
}
