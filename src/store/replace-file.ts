import { randomInt } from 'node:crypto';
import { chmodSync, chownSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';

/** Writes beside a file and then renames, so that a kill or a full disk leaves the old content or the new. */
function byRename(path: string, write: (temporary: string) => void, isWanted = (): boolean => true): boolean {
  const temporary = `${path}.${randomInt(2 ** 32)}`;
  try {
    write(temporary);
    const wanted = isWanted();
    if (wanted) renameSync(temporary, path);
    else rmSync(temporary);
    return wanted;
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Replaces a file of ours. It can be made again, so it is not worth a flush, which costs more than the write. */
export function replaceOwnFile(path: string, content: string | Buffer): void {
  byRename(path, (temporary) => writeFileSync(temporary, content));
}

/**
 * Replaces or creates a user's file, through any link to it, and keeps its mode and owner. write-file-atomic
 * and atomically ignore a short write, so on a nearly full disk they would rename half a file over the whole one.
 * `isWanted` is asked at the last moment, after the slow part, and the result is its answer.
 */
export function replaceUserFile(file: string, content: string | Buffer, isWanted?: () => boolean): boolean {
  const old = statSync(file, { throwIfNoEntry: false });
  const write = (temporary: string): void => {
    writeFileSync(temporary, content, { flush: true, mode: old?.mode });
    if (!old) return;
    try {
      chmodSync(temporary, old.mode);
      chownSync(temporary, old.uid, old.gid);
    } catch {
      // Only root may give a file away, and some file systems have no modes.
    }
  };
  return byRename(old ? realpathSync(file) : file, write, isWanted);
}
