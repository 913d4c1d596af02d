import type * as vscode from 'vscode';
import type { Project } from '../project/project.js';
import type { Actions } from './actions/actions.js';
import type { DatasetWriter } from './datasets/dataset-writer.js';
import type { LiveVerdicts } from './verdicts/live-verdicts.js';
import type { ResultRef } from './workspace/project-results.js';
import type { WorkspaceResults } from './workspace/workspace-results.js';

/** What every feature is given. */
export interface Services {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  results: WorkspaceResults;
  /** The same results, with where each stands now and whether it is stale. */
  verdicts: LiveVerdicts;
  /** Registers commands, and runs work with cancellable progress and reported errors. */
  actions: Actions;
  /** Opens a folder's project afresh, with the stored keys. It throws in an untrusted workspace. */
  openProject(folder: string): Promise<Project>;
  /** These four report their own progress and errors, and never reject. */
  rejudge(result: ResultRef): Promise<void>;
  rejudgeWith(result: ResultRef): Promise<void>;
  /** Without `expected`, it asks. */
  label(result: ResultRef, expected?: 'pass' | 'fail'): Promise<void>;
  goTo(result: ResultRef): Promise<void>;
  /** Every label, note and new case is written through it. */
  datasets: DatasetWriter;
}
