import { isDeepStrictEqual } from 'node:util';
import { inputOfCall, matcherNames } from '../../matchers/matcher-input.js';
import type { JudgeInput } from '../../records/input.js';
import type { SourceCall } from '../source/calls.js';
import type { OpenModule } from '../source/evaluator.js';
import { type Terms, termsOf } from '../source/terms.js';
import { holdsUnknown } from '../source/unknown.js';

/** An edit that only a run of the test can apply. The message says which part, and why. */
export class NeedsTestRun extends Error {}

/** The input of a matcher whose every part is written in the file, which can be judged without its test. */
export function literalInputOf(call: SourceCall): JudgeInput | undefined {
  const matcher = matcherNames.find((name) => name === call.name);
  const { subject, args } = call.given();
  if (!matcher || holdsUnknown([subject, args])) return undefined;
  try {
    return inputOfCall(matcher, subject, args);
  } catch {
    // Half-typed, so far.
    return undefined;
  }
}

/** The recorded input with the edits between two versions of its call. It throws rather than leave an edit out. */
export function editedInputOf(recorded: object, old: Terms, edited: Terms): JudgeInput {
  if (!isDeepStrictEqual(old.hidden, edited.hidden)) {
    throw new NeedsTestRun('The code that builds this input was edited, and only the test can run it.');
  }
  if (!isDeepStrictEqual(old.fixed, edited.fixed)) {
    throw new NeedsTestRun(
      'The context or a judge of this check was edited, and only the test can apply that.',
    );
  }
  const input = new Map<string, unknown>(Object.entries(recorded));
  for (const field of new Set([...Object.keys(old.fields), ...Object.keys(edited.fields)])) {
    const [was, is] = [old.fields[field], edited.fields[field]];
    if (isDeepStrictEqual(was, is)) continue;
    const ranAsWritten = isDeepStrictEqual(was, input.get(field));
    // A list can be changed by a function that it is passed to, which the source does not show.
    const wasAltered = (field === 'rubric' || field === 'context') && !ranAsWritten && !holdsUnknown(was);
    const mayBeHidden = wasAltered || (old.hidden.length > 0 && (is === undefined || !ranAsWritten));
    if (holdsUnknown(is) || mayBeHidden) {
      throw new NeedsTestRun(
        `The ${field} was edited, and it depends on values that exist only while the test runs.`,
      );
    }
    input.set(field, is);
  }
  return Object.fromEntries([...input].filter(([, value]) => value !== undefined));
}

/** What an edited call asks. It throws `NeedsTestRun` if its source does not tell. */
export function readTerms(call: SourceCall, open: OpenModule | undefined): Terms {
  const given = call.given(open);
  let terms: Terms | undefined;
  try {
    terms = termsOf(call.name, given);
  } catch (error) {
    // An unknown in place of a number looks like a mistake to the checks, and is not one.
    if (!holdsUnknown(given.args)) throw error;
    throw new NeedsTestRun(
      'This assertion was edited, and some of its options exist only while the test runs.',
    );
  }
  if (terms) return terms;
  throw new NeedsTestRun(
    `The call of ${call.name} was edited, and only the test can work out what it now asks.`,
  );
}
