import { basename } from 'node:path';
import * as vscode from 'vscode';
import { invalidInput } from '../../records/errors.js';
import { inertText } from '../actions/inert-text.js';
import { pickOne } from '../actions/pickers.js';
import { rootOf, type WorkspaceResults } from './workspace-results.js';

/** The project of the file in the active editor, if the workspace holds it. */
export function activeRoot(results: WorkspaceResults): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === 'file' ? results.project(rootOf(uri))?.root : undefined;
}

/** A project's path within the workspace, or its folder's name at the top. */
export function projectName(root: string): string {
  const isTop = vscode.workspace.workspaceFolders?.some(({ uri }) => uri.fsPath === root);
  const relative = vscode.workspace.asRelativePath(root);
  return isTop || relative === root ? basename(root) : relative;
}

/** The only project, or the one that the user picks. The active file's comes first, then those with results. */
export async function pickProject(results: WorkspaceResults, title: string): Promise<string | undefined> {
  await results.refresh();
  const [first, second] = results.projects;
  if (!first) throw invalidInput('Open the folder of your project first.');
  if (!second) return first.root;
  const active = activeRoot(results);
  const items = results.projects
    .map(({ root, results: held }) => ({
      root,
      label: inertText(projectName(root)),
      description: root === active ? 'holds the active file' : undefined,
      rank: root === active ? 0 : held.length > 0 ? 1 : 2,
    }))
    .sort((a, b) => a.rank - b.rank);
  return (await pickOne(items, { title, placeHolder: 'Which project?' }))?.root;
}
