import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { searchForJudging } from '../project/call-search.js';
import { type AssertionResult, editorRun } from '../records/result.js';
import { digest } from './digest.js';
import { readSnapshot } from './source-snapshots.js';

/**
 * A test of whether a result's test file has been deleted, or has lost its last judgement and with it the import
 * that would record its runs. No run can report either. It remembers its answers, so make a new one for each pass.
 */
export function goneFromDisk(root: string): (result: AssertionResult) => boolean {
  const leadsToJudging = searchForJudging();
  const hasStoppedJudging = (path: string, snapshot: string): boolean => {
    try {
      const text = new TextDecoder().decode(readFileSync(path));
      // An empty file may be in the middle of a save.
      if (text === '' || digest(text) === snapshot || leadsToJudging(path, text)) return false;
      // Through an alias that only the runner knows, a file can judge and never be seen to.
      return leadsToJudging(path, readSnapshot(root, snapshot) ?? '');
    } catch {
      return false;
    }
  };
  const answers = new Map<string, boolean>();
  return ({ file, sites, run }) => {
    // Code that was never in a file, as under `node -e`, has no snapshot.
    if (!sites.some(({ snapshot }) => snapshot)) return false;
    // What the editor judges may not have been saved yet.
    const snapshot = run === editorRun ? undefined : sites.find((site) => site.file === file)?.snapshot;
    const path = join(root, file);
    const key = `${snapshot} ${file}`;
    const isGone =
      answers.get(key) ??
      (!existsSync(path) || (snapshot !== undefined && hasStoppedJudging(path, snapshot)));
    answers.set(key, isGone);
    return isGone;
  };
}
