import { resolve } from 'node:path';
import type { AssertionResult, Outcome } from '../../records/result.js';
import type { SourceTracker } from '../source/source-tracker.js';
import type { LineAndColumn, Source } from '../source/source.js';
import type { ResultRef } from '../workspace/project-results.js';

/** Where an assertion's name stands now. */
export interface Place extends LineAndColumn {
  path: string;
  length: number;
}

/** A result, set against the source as it is now. */
export interface Entry extends ResultRef {
  result: AssertionResult;
  /** The assertion was edited or removed after it ran, so its outcome says nothing of it. */
  stale: boolean;
  /** In the test's own file where possible. Absent for a verdict from the cache. */
  place?: Place;
}

export type State = Outcome | 'stale' | 'notRun';

export function stateOf({ stale, result }: Entry): State {
  if (result.notRun) return 'notRun';
  return stale ? 'stale' : result.outcome;
}

export function countStates(entries: readonly Entry[]): Record<State, number> {
  const counts = { pass: 0, fail: 0, error: 0, stale: 0, notRun: 0 };
  for (const entry of entries) counts[stateOf(entry)]++;
  return counts;
}

const urgency: State[] = ['fail', 'error', 'notRun', 'stale', 'pass'];

/** Those that need a look come first. */
export function byUrgency(entries: readonly Entry[]): Entry[] {
  return urgency.flatMap((state) => entries.filter((entry) => stateOf(entry) === state));
}

export async function entryOf(tracker: SourceTracker, root: string, result: AssertionResult): Promise<Entry> {
  const entry = { root, id: result.id, result, stale: false };
  const [first, second] = result.sites;
  if (!first) return entry;
  const source = tracker.current(resolve(root, first.file));
  // Most files are as they ran, and need no parsing.
  if (!second && !source.mayImport && source.id === first.snapshot)
    return { ...entry, place: placeAt(source, first) };

  const followed = await tracker.follow(root, result);
  const shown = followed.findLast(({ site }) => site.file === result.file) ?? followed[0];
  return {
    ...entry,
    stale: followed.some(({ edited }) => edited),
    place: shown && placeAt(shown.source, shown.now ? shown.source.placeOf(shown.now.nameFrom) : shown.site),
  };
}

function placeAt(source: Source, { line, column }: LineAndColumn): Place {
  const offset = source.offsetOf({ line, column });
  const length = /^[\w$]+/.exec(source.text.slice(offset, offset + 80))?.[0].length ?? 1;
  return { path: source.path, line, column, length };
}
