import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod';
import { type CacheEntry, cacheEntrySchema } from '../records/cache-entry.js';
import { calibrationRunSchema } from '../records/calibration.js';
import { JudgeError } from '../records/errors.js';
import { fileRunSchema } from '../records/file-run.js';
import { imageFields, type RecordedInput } from '../records/input.js';
import { assertionResultSchema, inputOf } from '../records/result.js';
import { type Folder, folders, listFolder, readRecord } from './judge-folder.js';
import { snapshotFile } from './source-snapshots.js';
import { goneFromDisk } from './test-files.js';
import { todaysResults } from './todays-results.js';

/** The names that this package gives: a record or an image, and the digits that end one while it is written. */
const ownName = /^(?:(?<prefix>[a-z]+)-)?[0-9a-f]{32}\.\w+(?<temporary>\.\d+)?$/;
/** A temporary file this young may belong to a test that is running now. */
const longestWriteMs = 60_000;

/** One of the package's own files under `.judge/`. */
export interface StoredFile<Value = unknown> {
  /** Relative to the root. */
  path: string;
  bytes: number;
  /** An `attachment` is an image or a source snapshot. A `newer` file is of a later format, and is never touched. */
  state: 'record' | 'attachment' | 'damaged' | 'newer' | 'being written';
  record?: Value;
}

function scan<Value>(root: string, folder: Folder, schema: z.ZodType<Value>): StoredFile<Value>[] {
  return listFolder(root, folder).flatMap((name): StoredFile<Value> | [] => {
    const path = `${folder}/${name}`;
    const parts = ownName.exec(name)?.groups;
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!parts || !stats?.isFile()) return [];
    const file = { path, bytes: stats.size };
    if (parts.temporary)
      return { ...file, state: Date.now() - stats.mtimeMs < longestWriteMs ? 'being written' : 'damaged' };
    if (parts.prefix === 'image') return { ...file, state: 'attachment' };
    try {
      const record = readRecord(join(root, path), schema);
      if (parts.prefix === 'source') return { ...file, state: 'attachment' };
      return { ...file, record, state: record ? 'record' : 'damaged' };
    } catch (error) {
      if (error instanceof JudgeError && error.code === 'NEWER_FORMAT') return { ...file, state: 'newer' };
      throw error;
    }
  });
}

function recordsOf<Value>(files: StoredFile<Value>[]): Value[] {
  return files.flatMap(({ record }) => (record ? [record] : []));
}

/** Every file of the cache. */
export function scanCache(root: string): StoredFile<CacheEntry>[] {
  return scan(root, folders.cache, cacheEntrySchema);
}

/** A folder's files, parted into those to remove and the records that stay. */
export interface Sweep<Value> {
  unwanted: StoredFile[];
  kept: Value[];
  newer: number;
}

function sweep<Value>(
  files: StoredFile<Value>[],
  keeps: (record: Value) => boolean,
  attachmentsOf: (record: Value) => (string | undefined)[],
): Sweep<Value> {
  const kept = new Set(files.flatMap(({ record }) => (record && keeps(record) ? [record] : [])));
  const attached = new Set([...kept].flatMap(attachmentsOf));
  const newer = files.filter(({ state }) => state === 'newer').length;
  const unwanted = files.filter(({ state, path, record }) => {
    // What a newer file refers to cannot be known.
    if (state === 'attachment') return newer === 0 && !attached.has(path);
    return record ? !kept.has(record) : state === 'damaged';
  });
  return { unwanted, kept: [...kept], newer };
}

function imagesOf(input: RecordedInput | undefined): (string | undefined)[] {
  return imageFields.map((field) => input?.[field]);
}

/** Sweeps out the entries that `keeps` refuses, and their images. */
export function sweepCache(
  files: StoredFile<CacheEntry>[],
  keeps: (entry: CacheEntry) => boolean,
): Sweep<CacheEntry> {
  return sweep(files, keeps, (entry) => imagesOf('input' in entry ? entry.input : undefined));
}

/** Sweeps out the results of tests and assertions that no longer exist. */
export function sweepResults(root: string): Sweep<z.infer<typeof assertionResultSchema>> {
  const runs = recordsOf(scan(root, folders.runs, fileRunSchema));
  const files = scan(root, folders.results, assertionResultSchema);
  const today = new Set(todaysResults(recordsOf(files), runs, goneFromDisk(root)).map(({ id }) => id));
  return sweep(
    files,
    (result) => today.has(result.id) && existsSync(join(root, result.file)),
    (result) => [
      ...imagesOf(inputOf(result)),
      ...result.sites.map(({ snapshot }) => snapshot && `${folders.results}/${snapshotFile(snapshot)}`),
    ],
  );
}

/** Sweeps out the records of the runs of deleted test files. */
export function sweepFileRuns(root: string): Sweep<z.infer<typeof fileRunSchema>> {
  return sweep(
    scan(root, folders.runs, fileRunSchema),
    ({ file }) => existsSync(join(root, file)),
    () => [],
  );
}

/** Sweeps out the calibration runs of deleted datasets. */
export function sweepRuns(root: string): Sweep<z.infer<typeof calibrationRunSchema>> {
  const files = scan(root, folders.calibration, calibrationRunSchema);
  return sweep(
    files,
    ({ datasets }) => datasets.every((file) => existsSync(join(root, file))),
    () => [],
  );
}

export function removeFiles(root: string, files: readonly StoredFile[]): void {
  for (const { path } of files) rmSync(join(root, path), { force: true });
}
