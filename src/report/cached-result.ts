import type { CachedVerdict } from '../engine/cached-verdicts.js';
import { listOf } from '../records/input.js';
import { type AssertionResult, outcomeOf } from '../records/result.js';
import { folders } from '../store/judge-folder.js';

/** A verdict from the cache, dressed as a result so that every view can show it. It has no test and no line. */
export function resultOfCached({ id, at, verdict }: CachedVerdict): AssertionResult {
  const { userMessage, rubric } = verdict.input;
  return {
    id,
    file: folders.cache,
    title: [userMessage ?? listOf(rubric)[0] ?? verdict.criteria[0]?.criterion ?? id],
    runner: 'script',
    run: id,
    ordinal: 0,
    sites: [],
    matcher: 'cached verdict',
    negated: false,
    soft: false,
    at,
    outcome: outcomeOf(verdict, false),
    verdict,
  };
}
