import { verdictsOf } from '../../engine/cached-verdicts.js';
import type { Policy } from '../../project/policy.js';
import type { EntryOf } from '../../records/cache-entry.js';
import type { AssertionResult } from '../../records/result.js';
import { resultOfCached } from '../../report/cached-result.js';
import { folders } from '../../store/judge-folder.js';
import { timeSlices } from '../../project/time-slices.js';

/** Whether a result was rebuilt from the cache, and so has no test and no line. */
export function isFromCache(result: AssertionResult): boolean {
  return result.file === folders.cache;
}

/** The verdicts in a cache, dressed as results so that every view can show them. */
export async function resultsFromCache(
  votes: readonly EntryOf<'vote'>[],
  policy: Pick<Policy, 'judges'>,
): Promise<AssertionResult[]> {
  const pause = timeSlices();
  // The votes of one panel share these, so each group can be tallied in a slice of its own.
  const groups = new Map<string, EntryOf<'vote'>[]>();
  for (const vote of votes) {
    const key = JSON.stringify([vote.checklist, vote.input.botResponse, vote.input.conversation?.at(-1)]);
    const group = groups.get(key) ?? [];
    group.push(vote);
    groups.set(key, group);
    await pause();
  }
  const results: AssertionResult[] = [];
  for (const group of groups.values()) {
    results.push(...verdictsOf(group, policy).map(resultOfCached));
    await pause();
  }
  return results;
}
