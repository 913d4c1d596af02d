import type { CacheEntry, EntryOf } from '../records/cache-entry.js';
import { inputOf } from '../records/result.js';
import {
  scanCache,
  type Sweep,
  sweepCache,
  sweepFileRuns,
  sweepResults,
  sweepRuns,
} from '../store/upkeep.js';
import { storedKey } from './recorded.js';

const dayMs = 24 * 60 * 60 * 1000;

/**
 * Finds what can go from `.judge/`. A vote was paid for, so it goes only when it is older than `days`
 * and neither a test's latest result nor a recorded calibration run is about its material.
 */
export function planPrune(root: string, days: number): Sweep<unknown>[] {
  const results = sweepResults(root);
  const runs = sweepRuns(root);
  const inUse = new Set([
    ...results.kept
      .flatMap((result) => inputOf(result) ?? [])
      .flatMap((input) => storedKey(root, input) ?? []),
    ...runs.kept.flatMap(({ judges }) => judges).flatMap(({ answers }) => answers.map(({ key }) => key)),
  ]);
  const files = scanCache(root);
  const oldest = Date.now() - days * dayMs;
  const votes = files
    .map(({ record }) => record)
    .filter((entry): entry is EntryOf<'vote' | 'custom'> => entry !== undefined && 'input' in entry)
    .filter(({ at, input }) => at > oldest || inUse.has(storedKey(root, input) ?? ''));
  const wanted = new Set<CacheEntry>(votes);
  const rubrics = new Set(
    votes.map(({ input: { rubric } }) => (typeof rubric === 'string' ? rubric.trim() : '')),
  );
  const cache = sweepCache(files, (entry) => {
    if (entry.kind === 'split') return rubrics.has(entry.rubric);
    if (entry.kind === 'explanation') return entry.at > oldest;
    return 'input' in entry ? wanted.has(entry) : true;
  });
  return [cache, results, sweepFileRuns(root), runs];
}
