import { accessSync, constants, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { withFileLock } from '../../project/file-lock.js';
import type { CaseDraft, TextEdit } from '../../records/dataset.js';
import { JudgeError, messageOf } from '../../records/errors.js';
import { replaceUserFile } from '../../store/replace-file.js';
import { addCases } from './add-cases.js';
import type { DatasetText } from './case-tree.js';
import type { Changed } from './change-case.js';
import { applyTextEdits } from './edit.js';
import { labelEdits, type LabelOperation } from './label-operation.js';
import { textOnDisk } from './read.js';

/** Long enough to outlast the lock of a writer that was killed, which goes stale after ten seconds. */
const longestWaitMs = 30_000;

/** How often an edit is worked out anew because the file was saved meanwhile. */
const mostTries = 20;

type Operation<Outcome> = (source: DatasetText) => Outcome & { edits: TextEdit[] };

/**
 * Applies an operation to a dataset as it is on disk now, or creates it. Our writers take turns, and the file is
 * replaced by a rename, so that a kill leaves the old text or the new. Its encoding and byte-order mark are kept.
 */
export async function editDatasetFile<Outcome>(
  file: string,
  operation: Operation<Outcome>,
): Promise<Outcome> {
  const path = existsSync(file) ? realpathSync(file) : resolve(file);
  const patience = AbortSignal.timeout(longestWaitMs);
  try {
    mkdirSync(dirname(path), { recursive: true });
    return await withFileLock(path, patience, () => {
      for (let tries = 0; tries < mostTries; tries++) {
        const outcome = tryOnce(path, operation);
        if (outcome) return outcome;
      }
      throw new Error('another program keeps changing it');
    });
  } catch (cause) {
    if (cause instanceof JudgeError) throw cause;
    const reason = patience.aborted ? `another writer holds ${path}.lock` : messageOf(cause);
    throw new JudgeError('STORAGE', `Cannot write ${path}: ${reason}`, { cause });
  }
}

/** Editors and git take no lock, so an outcome holds only if the file is still what it was worked out from. */
function tryOnce<Outcome>(path: string, operation: Operation<Outcome>): Outcome | undefined {
  const read = (): Buffer => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
  const bytes = read();
  const isUnchanged = (): boolean => read().equals(bytes);
  try {
    const text = textOnDisk(path);
    const outcome = operation({ text, file: path });
    if (outcome.edits.length === 0) return isUnchanged() ? outcome : undefined;
    // A rename would replace a read-only file.
    if (existsSync(path)) accessSync(path, constants.W_OK);
    const edited = bytesOf(applyTextEdits(text, outcome.edits), getBOMEncoding(bytes));
    return replaceUserFile(path, edited, isUnchanged) ? outcome : undefined;
  } catch (error) {
    if (isUnchanged()) throw error;
    return undefined;
  }
}

/** `addCases` on disk. It resolves to how many were added. */
export async function addCasesToFile(
  file: string,
  drafts: readonly CaseDraft[],
  root: string,
  most?: number,
): Promise<number> {
  return (await editDatasetFile(file, (source) => addCases(source, drafts, root, most))).added;
}

/** `labelEdits` on disk. It resolves to what undoes the operation, or to nothing if the case already said so. */
export async function labelInFile(file: string, operation: LabelOperation): Promise<Changed | undefined> {
  return (await editDatasetFile(file, (source) => labelEdits(source, operation))).changed;
}

function bytesOf(text: string, marked: ReturnType<typeof getBOMEncoding>): Buffer {
  if (!marked) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}
