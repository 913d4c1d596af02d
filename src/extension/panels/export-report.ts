import { join } from 'node:path';
import * as vscode from 'vscode';
import { invalidInput } from '../../records/errors.js';
import { defaultReportFile, writeReportFile } from '../../report/report-file.js';
import { readDataset } from '../datasets/cases.js';
import type { Services } from '../services.js';
import { unsavedAt } from './documents.js';
import { folderOf } from './results-feed.js';

/** "Export Report": what the report shows now, as one HTML file. */
export async function exportReport({ results, verdicts, actions }: Services): Promise<void> {
  await verdicts.refresh();
  const first = results.projects.find((project) => project.results.length > 0) ?? results.projects[0];
  if (!first) throw invalidInput("There is nothing to report. Open a project's folder first.");
  const uri = await vscode.window.showSaveDialog({
    title: 'Export Report',
    defaultUri: vscode.Uri.file(join(first.root, defaultReportFile)),
    filters: { HTML: ['html'] },
  });
  if (!uri) return;
  const projects = results.projects.map(({ root, results }) => ({
    root,
    results,
    folder: folderOf(root),
    isStale: ({ id }: { id: string }) => verdicts.find({ root, id })?.stale ?? false,
    readDataset: (path: string) => readDataset(path, unsavedAt(path)),
  }));
  await writeReportFile(uri.fsPath, projects);
  // The file manager is on this machine, and the file may not be.
  const open = vscode.env.remoteName
    ? []
    : [{ title: 'Show in Folder', command: 'revealFileInOS', arguments: [uri] }];
  actions.notify('Information', `Wrote the report to ${vscode.workspace.asRelativePath(uri)}.`, ...open);
}
