import type { AssertionResult } from '../../records/result.js';
import { readRunsOf } from '../../store/file-runs.js';
import { folders, listFolder } from '../../store/judge-folder.js';
import { isResultFile, readResultFile } from '../../store/results.js';
import { goneFromDisk } from '../../store/test-files.js';
import { todaysResults } from '../../store/todays-results.js';
import { isFromEditor } from './editor-results.js';

export interface RootedResult {
  root: string;
  result: AssertionResult;
}

/** Enough to fill a screen. */
export const screenful = 30;

/**
 * A screenful of results, without reading the others. Only a test's first assertion is then known to be current,
 * since any other may be left over from a run that got further than the last.
 */
export function firstResults(roots: readonly string[]): RootedResult[] {
  const found: RootedResult[] = [];
  for (const root of roots) {
    const isGone = goneFromDisk(root);
    for (const name of listFolder(root, folders.results).filter(isResultFile)) {
      const result = readResultFile(root, name);
      if (result?.ordinal !== 0 || isFromEditor(result)) continue;
      if (!todaysResults([result], readRunsOf(root, result.file), isGone).includes(result)) continue;
      if (found.push({ root, result }) === screenful) return found;
    }
  }
  return found;
}
