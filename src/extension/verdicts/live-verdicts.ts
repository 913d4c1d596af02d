import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import { messageOf } from '../../records/errors.js';
import type { AssertionResult } from '../../records/result.js';
import type { SourceCall } from '../source/calls.js';
import { SourceTracker } from '../source/source-tracker.js';
import type { Source } from '../source/source.js';
import { mayHoldAssertions } from '../source/test-syntax.js';
import { screenful } from '../workspace/first-results.js';
import { pathKey } from '../workspace/path-key.js';
import { keyOf, type ResultRef } from '../workspace/project-results.js';
import { oneAtATime } from '../workspace/one-at-a-time.js';
import type { WorkspaceResults } from '../workspace/workspace-results.js';
import { type Entry, entryOf } from './entry.js';

const typingPauseMs = 200;
/** Every extension shares this thread, so it is handed back between test files, and within a crowded one. */
const resultsPerTurn = 200;

/** A call in a document, with the results that came through it. */
export interface Spot {
  source: Source;
  call: SourceCall;
  entries: Entry[];
  /** Results of its test that may be its own, if it has none that surely is. */
  unsure: Entry[];
}

/** Every result of the workspace, kept in step with edits to the tests. */
export class LiveVerdicts implements vscode.Disposable {
  entries: readonly Entry[] = [];
  private byRef = new Map<string, Entry>();
  private byFile = new Map<string, Set<Entry>>();
  private readonly documents = new Map<string, vscode.TextDocument>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable[];
  private isPlaced = false;
  private timer: NodeJS.Timeout | undefined;

  readonly tracker = new SourceTracker((key) => this.documents.get(key)?.getText());
  /** Fires after results changed, or the source under them. */
  readonly onDidChange = this.changed.event;
  /** Resolves once the results on disk have first been placed. */
  readonly ready: Promise<void>;
  private readonly update = oneAtATime(() => this.place());

  constructor(
    private readonly results: WorkspaceResults,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const onEdit = ({ fsPath }: vscode.Uri): void => {
      const key = pathKey(fsPath);
      if (!this.byFile.has(key) && !this.tracker.isImported(key)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), typingPauseMs);
    };
    const onOpen = (document: vscode.TextDocument): void => {
      if (document.uri.scheme === 'file') this.documents.set(pathKey(document.fileName), document);
    };
    vscode.workspace.textDocuments.forEach(onOpen);
    // The first read announces itself too, and placing everything once is enough.
    this.ready = results.ready.then(() => {
      results.onDidChange(this.update, undefined, this.subscriptions);
      return this.update();
    });
    const scripts = vscode.workspace.createFileSystemWatcher('**/*.{ts,tsx,mts,cts,js,jsx,mjs,cjs,json}');
    this.subscriptions = [
      this.changed,
      scripts,
      ...[scripts.onDidCreate, scripts.onDidChange, scripts.onDidDelete].map((on) => on(onEdit)),
      vscode.workspace.onDidOpenTextDocument(onOpen),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onEdit(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => {
        if (uri.scheme === 'file') this.documents.delete(pathKey(uri.fsPath));
        onEdit(uri);
      }),
    ];
  }

  find(ref: ResultRef): Entry | undefined {
    const project = this.results.project(ref.root);
    return project && this.byRef.get(keyOf({ ...ref, root: project.root }));
  }

  /** A screenful of entries, without the wait for the others to be read and placed. */
  async first(): Promise<Entry[]> {
    if (this.isPlaced) return this.entries.slice(0, screenful);
    const entries: Entry[] = [];
    for (const { root, result } of await this.results.first) {
      entries.push(await this.entryOf(root, result));
      await setImmediate();
    }
    return entries;
  }

  /** Resolves once the entries reflect the disk and the editors as they are now. */
  async refresh(): Promise<void> {
    await this.results.refresh();
    await this.update();
  }

  /** The assertions of a document, and the calls of wrappers that led to one. */
  async spotsIn(document: vscode.TextDocument): Promise<Spot[]> {
    // Until then, an assertion that has a verdict would look as if it had never run.
    await this.ready;
    const key = pathKey(document.fileName);
    const known = this.byFile.get(key) ?? [];
    if (!this.byFile.has(key) && !mayHoldAssertions(document.getText())) return [];
    const source = this.tracker.current(document.fileName);
    const spots = new Map<SourceCall, Entry[]>();
    for (const call of await source.calls()) if (call.isAssertion) spots.set(call, []);
    const unsure = new Map<SourceCall, Entry[]>();
    for (const [at, entry] of [...known].entries()) {
      if (at % resultsPerTurn === 0) await setImmediate();
      const followed = await this.tracker.follow(entry.root, entry.result).catch(() => []);
      const stale = followed.some(({ edited }) => edited);
      for (const call of new Set(followed.flatMap((site) => (site.source === source && site.now) || []))) {
        const entries = spots.get(call) ?? [];
        entries.push({ ...entry, stale });
        spots.set(call, entries);
      }
      for (const call of followed.flatMap((site) => site.candidates ?? [])) {
        const entries = unsure.get(call) ?? [];
        entries.push({ ...entry, stale });
        unsure.set(call, entries);
      }
    }
    return [...spots].map(([call, entries]) => ({
      source,
      call,
      entries,
      unsure: (entries.length === 0 && unsure.get(call)) || [],
    }));
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const subscription of this.subscriptions) subscription.dispose();
  }

  private entryOf(root: string, result: AssertionResult): Promise<Entry> {
    return entryOf(this.tracker, root, result).catch((error: unknown): Entry => {
      this.log.debug(`Cannot follow ${result.file}: ${messageOf(error)}`);
      return { root, id: result.id, result, stale: true };
    });
  }

  private async place(): Promise<void> {
    const byRef = new Map<string, Entry>();
    const byFile = new Map<string, Set<Entry>>();
    const snapshots = new Set<string | undefined>();
    for (const { root, results } of this.results.projects) {
      for (const [at, result] of results.entries()) {
        if (at % resultsPerTurn === 0 || result.file !== results[at - 1]?.file) await setImmediate();
        const entry = await this.entryOf(root, result);
        byRef.set(keyOf(entry), entry);
        for (const { file, snapshot } of result.sites) {
          const key = pathKey(resolve(root, file));
          byFile.set(key, (byFile.get(key) ?? new Set<Entry>()).add(entry));
          snapshots.add(snapshot);
        }
      }
    }
    this.tracker.keepOnly(byFile, snapshots);
    this.entries = [...byRef.values()];
    this.byRef = byRef;
    this.byFile = byFile;
    this.isPlaced = true;
    this.changed.fire();
  }
}
