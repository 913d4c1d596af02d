import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { readTextFile } from '../../project/text-file.js';
import { defaultDatasetFile } from '../../records/dataset.js';
import { inertText } from '../actions/inert-text.js';
import { pathKey } from '../workspace/path-key.js';
import { rootOf } from '../workspace/workspace-results.js';

export function datasetPattern(): string {
  return vscode.workspace.getConfiguration('judgeLens').get<string>('datasets') ?? '';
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
  const open = vscode.workspace.textDocuments.find(
    (document) => document.isDirty && document.uri.toString() === uri.toString(),
  );
  return { file: uri.fsPath, text: open?.getText() ?? readTextFile(uri.fsPath, 'INVALID_DATASET') };
}

export function datasetItem(uri: vscode.Uri): vscode.QuickPickItem & { uri: vscode.Uri } {
  return { uri, label: inertText(vscode.workspace.asRelativePath(uri)) };
}

/** The dataset that new cases go to: the project's only one, the one picked, or a new one in the default place. */
export async function openTargetDataset(
  memory: vscode.Memento,
  root: string,
  title: string,
): Promise<vscode.TextDocument | undefined> {
  const key = `lastDataset ${root}`;
  const isLast = ({ fsPath }: vscode.Uri): number => Number(fsPath === memory.get(key));
  const datasets = (await findDatasets(root)).sort((a, b) => isLast(b) - isLast(a));
  const uri =
    datasets.length > 1
      ? (
          await vscode.window.showQuickPick(datasets.map(datasetItem), {
            title,
            placeHolder: 'Into which dataset?',
          })
        )?.uri
      : (datasets[0] ?? vscode.Uri.file(join(root, defaultDatasetFile)));
  if (!uri) return undefined;
  await memory.update(key, uri.fsPath);
  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, Buffer.from('{\n  "cases": []\n}\n'));
  return vscode.workspace.openTextDocument(uri);
}

/** The dataset that a command was given: a `Uri`, or a row of the side bar. */
export function datasetOf(given: unknown): vscode.Uri | undefined {
  const uri = given instanceof vscode.Uri ? given : (given as { dataset?: unknown } | undefined)?.dataset;
  return uri instanceof vscode.Uri ? uri : undefined;
}
