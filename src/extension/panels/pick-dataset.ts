import * as vscode from 'vscode';
import { datasetItem, findDatasets } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';

/** The workspace's only dataset, or the one that the user picks. */
export async function pickDataset({ actions }: Services): Promise<vscode.Uri | undefined> {
  const datasets = await findDatasets();
  if (datasets.length === 0) {
    const harvest = { title: 'Harvest', command: 'judgeLens.harvest' };
    actions.notify(
      'Information',
      'There is no dataset to review yet. Harvest drafts one from what your tests have judged.',
      harvest,
    );
  }
  if (datasets.length <= 1) return datasets[0];
  const items = datasets.map(datasetItem);
  return (await vscode.window.showQuickPick(items, { title: 'Review Labels', placeHolder: 'Which dataset?' }))
    ?.uri;
}
