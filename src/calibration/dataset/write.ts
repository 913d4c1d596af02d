import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { withFileLock } from '../../project/file-lock.js';
import { readTextFile } from '../../project/text-file.js';
import type { CaseDraft, TextEdit } from '../../records/dataset.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { replaceUserFile } from '../../store/replace-file.js';
import { addCases } from './add-cases.js';
import type { DatasetText } from './case-tree.js';
import { applyTextEdits } from './edit.js';

/** Long enough to outlast the lock of a writer that was killed, which goes stale after ten seconds. */
const longestWaitMs = 30_000;

/**
 * Edits a dataset on disk, or creates it. Writers take turns, and the file is replaced by a rename,
 * so that a kill leaves the old text or the new. Its encoding and byte-order mark are kept.
 */
export async function editDatasetFile(
  file: string,
  editsOf: (source: DatasetText) => TextEdit[],
): Promise<void> {
  const path = existsSync(file) ? realpathSync(file) : resolve(file);
  const patience = AbortSignal.timeout(longestWaitMs);
  try {
    mkdirSync(dirname(path), { recursive: true });
    await withFileLock(path, patience, () => {
      const exists = existsSync(path);
      const encoding = exists ? getBOMEncoding(readFileSync(path)) : null;
      const text = exists ? readTextFile(path, 'INVALID_DATASET') : '';
      const edits = editsOf({ text, file: path });
      if (edits.length > 0) replaceUserFile(path, bytesOf(applyTextEdits(text, edits), encoding));
    });
  } catch (cause) {
    if (cause instanceof JudgeError) throw cause;
    const reason = patience.aborted ? `another writer holds ${path}.lock` : messageOf(cause);
    throw new JudgeError('STORAGE', `Cannot write ${path}: ${reason}`, { cause });
  }
}

/** `addCases` on disk. It resolves to how many were added. */
export async function addCasesToFile(
  file: string,
  drafts: readonly CaseDraft[],
  root: string,
  most?: number,
): Promise<number> {
  let added = 0;
  await editDatasetFile(file, (source) => {
    const addition = addCases(source, drafts, root, most);
    added = addition.added;
    return addition.edits;
  });
  return added;
}

function bytesOf(text: string, marked: ReturnType<typeof getBOMEncoding>): Buffer {
  if (!marked) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}
