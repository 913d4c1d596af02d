import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { CallSite } from '../records/result.js';
import { digest } from './digest.js';
import { folders, readRecord, writeRecord } from './judge-folder.js';

const snapshotSchema = z.object({ text: z.string() });
const taken = new Map<string, { mtimeMs: number; id: string; text: string }>();

/** The name of a snapshot's file in the results folder. */
export function snapshotFile(id: string): string {
  return `source-${id}.json`;
}

/**
 * Keeps a copy of a source file as the test ran it, and returns its id. With it the editor can follow
 * an assertion as lines move, and tell an edited rubric from the one that was judged.
 */
export function takeSnapshot(root: string, file: string): string | undefined {
  const path = join(root, file);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  let snapshot = taken.get(path);
  if (snapshot?.mtimeMs !== stats.mtimeMs) {
    const text = new TextDecoder().decode(readFileSync(path));
    snapshot = { mtimeMs: stats.mtimeMs, id: digest(text), text };
    taken.set(path, snapshot);
  }
  return storeSnapshot(root, snapshot.text, snapshot.id);
}

/** Keeps a source text that may not be on disk, such as an unsaved document, and returns its id. */
export function storeSnapshot(root: string, text: string, id: string = digest(text)): string {
  const stored = `${folders.results}/${snapshotFile(id)}`;
  if (!existsSync(join(root, stored))) writeRecord(root, stored, { text });
  return id;
}

/** The text of a source file as a test ran it. */
export function readSnapshot(root: string, id: string): string | undefined {
  if (!/^[0-9a-f]{32}$/.test(id)) return undefined;
  return readRecord(join(root, folders.results, snapshotFile(id)), snapshotSchema)?.text;
}

/** Stores a call's snapshot again if it has gone: while the judge was at work, no result kept it from a prune. */
export function keepSnapshot(root: string, site: CallSite): void {
  const snapshot = taken.get(join(root, site.file));
  if (snapshot && snapshot.id === site.snapshot) storeSnapshot(root, snapshot.text, snapshot.id);
}
