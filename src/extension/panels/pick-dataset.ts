import type * as vscode from 'vscode';
import { chooseDataset, findDatasets } from '../datasets/dataset-files.js';
import type { Services } from '../services.js';

/** One of the workspace's datasets. Where there is none, it says how to get one. */
export async function pickDataset(
  { actions, context }: Services,
  title: string,
): Promise<vscode.Uri | undefined> {
  const datasets = await findDatasets();
  if (datasets.length === 0) {
    actions.notify(
      'Information',
      'There is no dataset yet. Harvest one from what your tests judged, or set the project up with a starter set.',
      { title: 'Harvest', command: 'judgeLens.harvest' },
      { title: 'Set Up Project', command: 'judgeLens.setUpProject' },
    );
  }
  return chooseDataset(context.workspaceState, datasets, title);
}
