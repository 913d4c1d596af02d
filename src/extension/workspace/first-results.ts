import type { AssertionResult } from '../../records/result.js';
import { folders, listFolder } from '../../store/judge-folder.js';
import { isResultFile, readResultFile } from '../../store/results.js';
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
    for (const name of listFolder(root, folders.results).filter(isResultFile)) {
      const result = readResultFile(root, name);
      if (result?.ordinal !== 0 || isFromEditor(result)) continue;
      if (found.push({ root, result }) === screenful) return found;
    }
  }
  return found;
}
