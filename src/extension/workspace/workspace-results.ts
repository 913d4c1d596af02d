import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { findProjectRoot } from '../../project/project.js';
import type { AssertionResult } from '../../records/result.js';
import { inWorker } from '../worker/in-worker.js';
import type { RootedResult } from './first-results.js';
import { pathKey } from './path-key.js';
import type { ResultRef } from './project-results.js';
import { type ShownProject, unreadable, withChanges } from './result-changes.js';
import { oneAtATime } from './one-at-a-time.js';

const pollMs = 500;

/** A copy of the worker's results for every project in the workspace, kept up to date. */
export class WorkspaceResults implements vscode.Disposable {
  private byRoot = new Map<string, ShownProject>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  private readonly timer: NodeJS.Timeout;
  private roots: Promise<string[]> | undefined;

  /** Fires after results, problems or the list of projects changed. */
  readonly onDidChange = this.changed.event;
  /** Resolves once everything that is on disk now has been read. */
  readonly refresh = oneAtATime(() => this.read());
  /** A screenful of results to show until `ready`. Whatever goes wrong with them, the first read reports. */
  readonly first: Promise<RootedResult[]> = this.knownRoots()
    .then((roots) => inWorker('firstResults', roots))
    .catch(() => []);
  /** Resolves after the first read. */
  readonly ready = this.first.then(this.refresh);

  constructor() {
    const rediscover = (): void => {
      this.roots = undefined;
    };
    const manifests = vscode.workspace.createFileSystemWatcher('**/package.json', false, true, false);
    const onManifest = ({ path }: vscode.Uri): void => {
      if (!path.includes('/node_modules/')) rediscover();
    };
    this.subscriptions = [
      this.changed,
      manifests,
      manifests.onDidCreate(onManifest),
      manifests.onDidDelete(onManifest),
      vscode.workspace.onDidChangeWorkspaceFolders(rediscover),
      // A project that was moved in whole raises no event for its package.json.
      vscode.workspace.onDidOpenTextDocument(({ uri }) => {
        if (isInWorkspace(uri) && !this.byRoot.has(pathKey(rootOf(uri)))) rediscover();
      }),
    ];
    this.timer = setInterval(() => void this.refresh(), pollMs);
  }

  /** Every folder with a `package.json`, whether or not it has results. */
  get projects(): ShownProject[] {
    return [...this.byRoot.values()];
  }

  project(root: string): ShownProject | undefined {
    return this.byRoot.get(pathKey(root));
  }

  find({ root, id }: ResultRef): AssertionResult | undefined {
    return this.project(root)?.results.find((result) => result.id === id);
  }

  dispose(): void {
    clearInterval(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async read(): Promise<void> {
    const roots = await this.knownRoots();
    const changes = await inWorker('resultChanges', roots, vscode.workspace.isTrusted).catch(unreadable);
    const before = this.projects;
    const after = roots.map((root): ShownProject => {
      const known = this.project(root) ?? { root, results: [], problems: [] };
      if (typeof changes === 'string')
        return known.problems[0] === changes ? known : { root, results: [], problems: [changes] };
      const change = changes.find((other) => other.root === root);
      return change ? withChanges(known, change) : known;
    });
    this.byRoot = new Map(after.map((project) => [pathKey(project.root), project]));
    if (after.length !== before.length || after.some((project, at) => project !== before[at]))
      this.changed.fire();
  }

  private knownRoots(): Promise<string[]> {
    return (this.roots ??= findRoots());
  }
}

async function findRoots(): Promise<string[]> {
  // Where the editor's search fails, the folders themselves are still projects.
  const manifests: vscode.Uri[] = await vscode.workspace
    .findFiles('**/package.json', '**/{node_modules,.git,.judge}/**')
    .then(undefined, () => []);
  const roots = [
    ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => findProjectRoot(uri.fsPath)),
    ...manifests.map(({ fsPath }) => dirname(fsPath)),
  ].sort();
  return [...new Map(roots.map((root) => [pathKey(root), root])).values()];
}

function isInWorkspace(uri: vscode.Uri): boolean {
  return (
    uri.scheme === 'file' &&
    !uri.path.includes('/node_modules/') &&
    vscode.workspace.getWorkspaceFolder(uri) !== undefined
  );
}

/** The root of the project that holds a file. */
export function rootOf(file: vscode.Uri): string {
  return findProjectRoot(dirname(file.fsPath));
}
