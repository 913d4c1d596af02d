import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { ResultRow } from '../../records/report.js';
import { searchFor } from '../../records/search.js';
import { detailOf } from '../../report/details.js';
import { rowOf } from '../../report/rows.js';
import type { Services } from '../services.js';
import type { Entry } from '../verdicts/entry.js';
import { screenful } from '../workspace/first-results.js';
import { keyOf, refOf } from '../workspace/project-results.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import type { Send } from './page.js';
import { trials } from './trials.js';

/** The first batch fills a screen, and none takes long enough to serialise to hold up the host. */
const batchSizes = { first: screenful, later: 1000 };

/** What goes before a project's paths, so that the same file in two projects can be told apart. */
export function folderOf(root: string): string {
  const uri = vscode.Uri.file(root);
  const folder = vscode.workspace.getWorkspaceFolder(uri);
  if (!folder) return '';
  if (folder.uri.fsPath !== uri.fsPath) return `${vscode.workspace.asRelativePath(uri)}/`;
  return vscode.workspace.workspaceFolders?.length === 1 ? '' : `${folder.name}/`;
}

/** Keeps one page's list in step with the workspace's results, by sending only the rows that changed. */
export class ResultsFeed {
  private readonly sent = new Map<string, Entry>();
  private isNewPage = true;
  private latestQuery = '';

  readonly sync = oneAtATime(() => this.sendChanges());

  constructor(
    private readonly services: Services,
    private readonly send: Send,
  ) {}

  restart(): Promise<void> {
    this.isNewPage = true;
    return this.sync();
  }

  async sendDetail(key: string): Promise<void> {
    const ref = refOf(key);
    await this.services.results.ready;
    const result = this.services.results.find(ref);
    if (!result) return;
    await this.send({
      type: 'detail',
      key,
      detail: { ...detailOf(ref.root, result), trial: trials.get(result) },
    });
  }

  async search(query: string): Promise<void> {
    this.latestQuery = query;
    const matches = searchFor(query);
    const keys: string[] = [];
    for (const [at, [key, { result }]] of [...this.sent].entries()) {
      if (at % batchSizes.later === 0) await setImmediate();
      if (this.latestQuery !== query) return;
      if (matches(result)) keys.push(key);
    }
    await this.send({ type: 'matches', query, keys });
  }

  private async sendChanges(): Promise<void> {
    const { results, verdicts } = this.services;
    if (this.isNewPage) this.sent.clear();
    this.isNewPage = false;
    if (this.sent.size === 0) {
      const first = await verdicts.first();
      if (first.length === batchSizes.first) await this.sendBatches(first);
    }
    // Before the first read has ended, an empty list would say that there are no results.
    await verdicts.ready;
    const { entries } = verdicts;
    const rows = await this.sendBatches(entries);
    const current = new Set(entries.map(keyOf));
    const removed = [...this.sent.keys()].filter((key) => !current.has(key));
    for (const key of removed) this.sent.delete(key);
    await this.send({ type: 'rows', rows, removed, complete: true });
    await this.send({ type: 'problems', problems: results.projects.flatMap(({ problems }) => problems) });
  }

  /** Sends the rows that changed, and returns those that did not fill a batch. */
  private async sendBatches(entries: readonly Entry[]): Promise<ResultRow[]> {
    const folders = new Map(this.services.results.projects.map(({ root }) => [root, folderOf(root)]));
    let rows: ResultRow[] = [];
    for (const entry of entries) {
      const { root, result, stale, place } = entry;
      const key = keyOf(entry);
      const before = this.sent.get(key);
      this.sent.set(key, entry);
      if (before?.result === result && before.stale === stale && before.place?.line === place?.line) continue;
      rows.push(rowOf(result, { key, folder: folders.get(root) ?? '', stale, line: place?.line }));
      if (rows.length < (this.sent.size <= batchSizes.first ? batchSizes.first : batchSizes.later)) continue;
      await this.send({ type: 'rows', rows, removed: [], complete: false });
      // Sending to a hidden page does not wait.
      await setImmediate();
      rows = [];
    }
    return rows;
  }
}
