import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { findProjectRoot } from '../../project/project.js';
import { messageOf } from '../../records/errors.js';
import type { AssertionResult } from '../../records/result.js';
import { pathKey } from './path-key.js';
import { ProjectResults, type ResultRef } from './project-results.js';
import { oneAtATime } from './one-at-a-time.js';
import { pause } from '../../project/time-slices.js';

const pollMs = 500;
const firstReadPollMs = 10;

/** The live results of every project in the workspace. */
export class WorkspaceResults implements vscode.Disposable {
  private readonly byRoot = new Map<string, ProjectResults>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  private readonly timer: NodeJS.Timeout;
  private readonly reported = new Set<string>();
  private needsDiscovery = true;

  /** Fires after results, problems or the list of projects changed. */
  readonly onDidChange = this.changed.event;
  /** Resolves once everything that is on disk now has been read. */
  readonly refresh = oneAtATime(() => this.read());
  /** Resolves after the first read. */
  readonly ready = this.refresh();

  constructor(private readonly log: vscode.LogOutputChannel) {
    const rediscover = (): void => {
      this.needsDiscovery = true;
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
      vscode.workspace.onDidGrantWorkspaceTrust(() => {
        this.byRoot.clear();
        rediscover();
      }),
      // A project that was moved in whole raises no event for its package.json.
      vscode.workspace.onDidOpenTextDocument(({ uri }) => {
        if (isInWorkspace(uri) && !this.byRoot.has(pathKey(rootOf(uri)))) rediscover();
      }),
    ];
    this.timer = setInterval(() => void this.refresh(), pollMs);
  }

  /** Every folder with a `package.json`, whether or not it has results. */
  get projects(): ProjectResults[] {
    return [...this.byRoot.values()];
  }

  project(root: string): ProjectResults | undefined {
    return this.byRoot.get(pathKey(root));
  }

  find({ root, id }: ResultRef): AssertionResult | undefined {
    return this.project(root)?.find(id);
  }

  /** So many results as soon as they are read, or fewer once everything is. */
  async some(most: number): Promise<{ root: string; result: AssertionResult }[]> {
    for (;;) {
      const isAllRead = await Promise.race([this.ready.then(() => true), sleep(firstReadPollMs, false)]);
      const found = this.projects.flatMap((project) =>
        project.some(most).map((result) => ({ root: project.root, result })),
      );
      if (isAllRead || found.length >= most) return found.slice(0, most);
    }
  }

  dispose(): void {
    clearInterval(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private async read(): Promise<void> {
    const report = (error: unknown): false => {
      if (!this.reported.has(messageOf(error))) this.log.warn(messageOf(error));
      this.reported.add(messageOf(error));
      return false;
    };
    let changed = this.needsDiscovery && (await this.discover().catch(report));
    for (const project of this.projects) {
      if (await project.refresh().catch(report)) changed = true;
      await pause();
    }
    if (changed) this.changed.fire();
  }

  private async discover(): Promise<true> {
    this.needsDiscovery = false;
    const manifests = await vscode.workspace.findFiles('**/package.json', '**/{node_modules,.git,.judge}/**');
    const roots = [
      ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => findProjectRoot(uri.fsPath)),
      ...manifests.map(({ fsPath }) => dirname(fsPath)),
    ].sort();
    const before = new Map(this.byRoot);
    this.byRoot.clear();
    for (const root of roots) {
      const key = pathKey(root);
      this.byRoot.set(key, before.get(key) ?? new ProjectResults(root, () => vscode.workspace.isTrusted));
    }
    return true;
  }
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
