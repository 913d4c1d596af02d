import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { JudgeError } from '../records/errors.js';
import { type AssertionResult, assertionResultSchema, lineInTest } from '../records/result.js';
import { digest } from './digest.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';
import { keepSnapshot } from './source-snapshots.js';
import { storeImages } from './stored-images.js';

/** A result as its assertion knows it. The store gives it its id and its previous outcome. */
export type ResultDraft = Omit<AssertionResult, 'id' | 'previous'>;

type Test = Pick<AssertionResult, 'file' | 'title' | 'variant'>;

function testOf({ file, title, variant }: Test): string {
  return JSON.stringify([file, title, variant]);
}

/** Lines move, so an assertion is known by its test and its place in that test. */
function idOf(test: Test, ordinal: number): string {
  return digest(`${testOf(test)}${ordinal}`);
}

/** Whether a file of the results folder holds a result, rather than an image or a source snapshot. */
export function isResultFile(name: string): boolean {
  return /^[0-9a-f]{32}\.json$/.test(name);
}

/** Reads one result by its file name, which is its id and `.json`. */
export function readResultFile(root: string, name: string): AssertionResult | undefined {
  return readRecord(join(root, folders.results, name), assertionResultSchema);
}

/** What a test's first assertion last did, unless a newer release recorded it. */
export function readFirstResult(root: string, test: Test): AssertionResult | undefined {
  try {
    return readResultFile(root, `${idOf(test, 0)}.json`);
  } catch (error) {
    if (error instanceof JudgeError && error.code === 'NEWER_FORMAT') return undefined;
    throw error;
  }
}

/** Records what an assertion did, in place of what it did before. */
export function writeResult(root: string, draft: ResultDraft): AssertionResult {
  const id = idOf(draft, draft.ordinal);
  const before = readResultFile(root, `${id}.json`);
  // The test ran again while the editor was re-judging its last reply, and that verdict must not hide the new one.
  if (draft.rejudgedAt !== undefined && before && before.at > draft.at) return before;
  for (const site of draft.sites) keepSnapshot(root, site);
  const { verdict, error } = draft;
  const result: AssertionResult = {
    ...draft,
    id,
    verdict: verdict && { ...verdict, input: storeImages(root, folders.results, verdict.input) },
    error: error?.input ? { ...error, input: storeImages(root, folders.results, error.input) } : error,
    previous: before && {
      outcome: before.outcome,
      score: before.verdict?.score,
      at: before.rejudgedAt ?? before.at,
    },
  };
  const file = `${folders.results}/${id}.json`;
  if (!writeRecord(root, file, result) && before) discard(join(root, file));
  return result;
}

/** On a full disk, the old result must not go on showing as the latest. */
function discard(path: string): void {
  try {
    rmSync(path);
  } catch {
    // The folder is read-only, and the failed write has already warned of that.
  }
}

/** Drops the results left over from a test's earlier executions, which reached assertions that its last did not. */
export function latestResults(results: Iterable<AssertionResult>): AssertionResult[] {
  const all = [...results].map((result) => ({ result, test: testOf(result) }));
  const newest = new Map<string, AssertionResult>();
  for (const { result, test } of all) {
    if (result.at > (newest.get(test)?.at ?? -Infinity)) newest.set(test, result);
  }
  return all.filter(({ result, test }) => newest.get(test)?.run === result.run).map(({ result }) => result);
}

/** Every assertion's latest result, in the order of files and lines. */
export function readResults(root: string): AssertionResult[] {
  return latestResults(resultFiles(root).flatMap((name) => readResultFile(root, name) ?? [])).sort(byPlace);
}

function resultFiles(root: string): string[] {
  return listFolder(root, folders.results).filter(isResultFile);
}

function byFile(a: AssertionResult, b: AssertionResult): number {
  return a.file === b.file ? 0 : a.file < b.file ? -1 : 1;
}

/** Orders results by file, then by their line in it. */
export function byPlace(a: AssertionResult, b: AssertionResult): number {
  return byFile(a, b) || (lineInTest(a) ?? 0) - (lineInTest(b) ?? 0) || a.ordinal - b.ordinal || a.at - b.at;
}
