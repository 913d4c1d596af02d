import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type AssertionResult, asPrevious, assertionResultSchema } from '../records/result.js';
import { digest } from './digest.js';
import { readFileRuns } from './file-runs.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';
import { keepSnapshot } from './source-snapshots.js';
import { storeImages } from './stored-images.js';
import { goneFromDisk } from './test-files.js';
import { todaysResults } from './todays-results.js';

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
    // An assertion that was added or removed above gives this place to another.
    previous: before?.matcher === draft.matcher ? asPrevious(before) : undefined,
    notRun: undefined,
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

/** Every result on disk, also those of tests that no longer exist. */
export function storedResults(root: string): AssertionResult[] {
  return listFolder(root, folders.results)
    .filter(isResultFile)
    .flatMap((name) => readResultFile(root, name) ?? []);
}

/** The latest result of each assertion of today's tests, in the order of files and lines. */
export function readResults(root: string): AssertionResult[] {
  return readAllResults(root).today;
}

/** Today's results, and all that they were picked from. */
export function readAllResults(root: string): Record<'today' | 'stored', AssertionResult[]> {
  // A run's record is written after its results, so in this order no record comes without them.
  const runs = readFileRuns(root);
  const stored = storedResults(root);
  return { stored, today: todaysResults(stored, runs, goneFromDisk(root)) };
}
