import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { JudgeError, messageOf } from '../records/errors.js';
import { replaceOwnFile } from './replace-file.js';

/** The flat folders under a project's root. */
export const folders = {
  cache: '.judge/cache',
  results: '.judge/results',
  runs: '.judge/runs',
  calibration: '.judge/calibration',
} as const;
export type Folder = (typeof folders)[keyof typeof folders];

const formatVersion = 1;

/** The names of the files in one of the folders. */
export function listFolder(root: string, folder: Folder): string[] {
  const path = join(root, folder);
  return existsSync(path) ? readdirSync(path) : [];
}

/** Reads a record. A missing or damaged one is absent; one from a newer release is refused by name. */
export function readRecord<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  const stored = readJson(path);
  if (typeof stored?.version === 'number' && stored.version > formatVersion) {
    throw new JudgeError(
      'NEWER_FORMAT',
      `${path} has format version ${stored.version}, and this release reads up to ${formatVersion}. Upgrade judge-lens.`,
    );
  }
  return stored?.version === formatVersion ? schema.safeParse(stored).data : undefined;
}

function readJson(path: string): { version?: unknown } | undefined {
  // Most lookups of a fresh run miss, and a thrown ENOENT costs more than this check.
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as { version?: unknown };
  } catch {
    return undefined;
  }
}

/** Writes a record with its format version. `file` is relative to the root. */
export function writeRecord(root: string, file: string, record: object): boolean {
  return writeStoredFile(root, file, `${JSON.stringify({ version: formatVersion, ...record })}\n`);
}

/** Has Git ignore a `.judge` folder. */
export function keepOutOfGit(judgeFolder: string): void {
  const ignoreFile = join(judgeFolder, '.gitignore');
  if (!existsSync(ignoreFile)) replaceOwnFile(ignoreFile, '# What was judged can be private.\n*\n');
}

const warnedFolders = new Set<string>();

/**
 * Writes a file under `.judge/` by rename. A verdict is still right when it cannot be stored,
 * so a full disk or a read-only folder gives one warning and `false`.
 */
export function writeStoredFile(root: string, file: string, content: string | Buffer): boolean {
  const path = join(root, file);
  const folder = dirname(path);
  try {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
    keepOutOfGit(join(root, '.judge'));
    replaceOwnFile(path, content);
    return true;
  } catch (error) {
    if (!warnedFolders.has(folder))
      process.emitWarning(`Judge Lens cannot write to ${folder}: ${messageOf(error)}`);
    warnedFolders.add(folder);
    return false;
  }
}
