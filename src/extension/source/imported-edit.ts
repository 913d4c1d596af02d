import { isDeepStrictEqual } from 'node:util';
import type { RecordedInput } from '../../records/input.js';
import { type AssertionResult, inputOf } from '../../records/result.js';
import type { SourceCall } from './calls.js';
import type { Imports } from './imported-files.js';
import { termsIfValid } from './terms.js';
import { changedAtOf, holdsUnknown } from './unknown.js';

/** A response usually comes from the app, and an edit to the app leaves the recorded one fit to judge. */
const demands = ['rubric', 'referenceAnswer', 'minScore'] as const;
const options = ['model', 'jury', 'tier', 'samples', 'strict'] as const;
const material = ['context', 'userMessage', 'botResponse'] as const;

/** The new values of the fields that come from other files, or `unreadable` if only the test can work them out. */
export type ImportedEdit = Partial<Record<keyof RecordedInput, unknown>> | 'unreadable';

/**
 * What has changed, since a call ran, in the files that it takes values from. No copy of those is kept,
 * so a constant is held against what was judged, and anything else goes by the time of its file.
 */
export function importedEditOf(
  call: SourceCall,
  { open, modules }: Imports,
  result: AssertionResult,
): ImportedEdit | undefined {
  const recorded = inputOf(result);
  const given = call.given(open);
  // A re-judge may have used an unsaved edit that has since been undone.
  const mayDiffer = [...modules.values()].some(
    ({ changedAt }) => changedAt > result.at || result.rejudgedAt !== undefined,
  );
  if (!recorded || !mayDiffer) return undefined;
  const isNewer = (value: unknown): boolean => changedAtOf(value) > result.at;

  const full = call.isAssertion ? termsIfValid(call.name, given) : undefined;
  if (!full) {
    const imported = given.args.filter((arg, at) => !isDeepStrictEqual(arg, call.given().args[at]));
    const judged = JSON.stringify([recorded, result.verdict?.prompt]);
    const isLost = textsIn(imported).some(
      (text) => !holdsUnknown(text) && !judged.includes(JSON.stringify(text).slice(1, -1)),
    );
    // Any argument of a wrapper may be unused in the input, so it counts only once its file has changed.
    const changed = [...modules.values()].some(({ changedAt }) => changedAt > result.at);
    return (isLost && changed) || (call.isAssertion && isNewer(imported)) ? 'unreadable' : undefined;
  }

  const { fields, hidden } = full;
  const hidesRubric = [...demands, 'context'].every((field) => field === 'minScore' || !fields[field]);
  if (demands.some((field) => isNewer(fields[field])) || (hidesRubric && isNewer(hidden)))
    return 'unreadable';
  const own = termsIfValid(call.name, call.given());
  const wasHidden = own?.hidden.length !== 0 && hidden.length === 0;
  const edits = [...demands, ...options, ...material]
    .filter((field) => !result.agent || field in fields)
    .filter((field) => field !== 'botResponse' || typeof fields[field] === 'string')
    .filter((field) => wasHidden || !isDeepStrictEqual(own?.fields[field], fields[field]))
    .filter((field) => !holdsUnknown(fields[field]) && !isDeepStrictEqual(fields[field], recorded[field]));
  if (edits.length === 0) return undefined;
  return hidden.length > 0 ? 'unreadable' : Object.fromEntries(edits.map((field) => [field, fields[field]]));
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
