import { verdictsOf } from '../../engine/cached-verdicts.js';
import type { Policy } from '../../project/policy.js';
import type { EntryOf } from '../../records/cache-entry.js';
import type { AssertionResult } from '../../records/result.js';
import { resultOfCached } from '../../report/cached-result.js';
import { folders } from '../../store/judge-folder.js';

/** Whether a result was rebuilt from the cache, and so has no test and no line. */
export function isFromCache(result: AssertionResult): boolean {
  return result.file === folders.cache;
}

/** The verdicts in a cache, dressed as results so that every view can show them. */
export function resultsFromCache(
  votes: readonly EntryOf<'vote'>[],
  policy: Pick<Policy, 'judges'>,
): AssertionResult[] {
  return verdictsOf(votes, policy).map(resultOfCached);
}
