import { join } from 'node:path';
import * as vscode from 'vscode';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { readTextFile } from '../../project/text-file.js';
import { defaultDatasetFile, starterDatasetFile } from '../../records/dataset.js';
import { inertText } from '../actions/inert-text.js';
import { pickOne } from '../actions/pickers.js';
import { unsavedAt } from '../panels/documents.js';
import { pathKey } from '../workspace/path-key.js';
import { rootOf } from '../workspace/workspace-results.js';

export function datasetPattern(): string {
  return vscode.workspace.getConfiguration('judgeLens').get<string>('datasets') ?? '';
}

export function isListed(document: vscode.TextDocument): boolean {
  return vscode.languages.match({ pattern: datasetPattern() }, document) > 0;
}

/** Whether a document is among the listed datasets, or reads like one. */
export function isDataset(document: vscode.TextDocument): boolean {
  const text = document.getText();
  return isListed(document) || (/"expected"\s*:\s*"(pass|fail)"/.test(text) && text.includes('"input"'));
}

/** The workspace's datasets, or one project's. */
export async function findDatasets(root?: string): Promise<vscode.Uri[]> {
  const found = await vscode.workspace.findFiles(datasetPattern(), '**/{node_modules,.judge}/**');
  return found
    .filter((uri) => root === undefined || pathKey(rootOf(uri)) === pathKey(root))
    .sort((a, b) => a.path.localeCompare(b.path));
}

/** A dataset's text with its unsaved edits. */
export function textOnScreen(uri: vscode.Uri): DatasetText {
  const file = uri.fsPath;
  return unsavedAt(file) ?? { file, text: readTextFile(file, 'INVALID_DATASET') };
}

/** The only dataset, or the one that the user picks. The last choice for this `title` comes first. */
export async function chooseDataset(
  memory: vscode.Memento,
  datasets: vscode.Uri[],
  title: string,
): Promise<vscode.Uri | undefined> {
  if (datasets.length <= 1) return datasets[0];
  const key = `lastDataset ${title}`;
  const isLast = ({ fsPath }: vscode.Uri): number => Number(fsPath === memory.get(key));
  const items = datasets
    .toSorted((a, b) => isLast(b) - isLast(a))
    .map((uri) => ({ uri, label: inertText(vscode.workspace.asRelativePath(uri)) }));
  const picked = await pickOne(items, { title, placeHolder: 'Which dataset?' });
  if (picked) await memory.update(key, picked.uri.fsPath);
  return picked?.uri;
}

/** The dataset that new cases go to: the project's only one, the one picked, or a new one in the default place. Never the starter file. */
export async function targetDataset(
  memory: vscode.Memento,
  root: string,
  title: string,
): Promise<vscode.Uri | undefined> {
  const starter = pathKey(join(root, starterDatasetFile));
  const datasets = (await findDatasets(root)).filter(({ fsPath }) => pathKey(fsPath) !== starter);
  if (datasets.length === 0) datasets.push(vscode.Uri.file(join(root, defaultDatasetFile)));
  return chooseDataset(memory, datasets, title);
}

/** The dataset that a command was given: a `Uri`, or a row of the side bar. */
export function datasetOf(given: unknown): vscode.Uri | undefined {
  const uri = given instanceof vscode.Uri ? given : (given as { dataset?: unknown } | undefined)?.dataset;
  return uri instanceof vscode.Uri ? uri : undefined;
}
