import { isDeepStrictEqual } from 'node:util';
import { builtInCheckOf, builtInMethods } from '../../agent/built-in-checks.js';
import { inputOfCall, matcherNames } from '../../matchers/matcher-input.js';
import type { JudgeInput, RecordedInput } from '../../records/input.js';
import type { SourceCall } from '../source/calls.js';
import { holdsUnknown, isPlainObject, isUnknown } from '../source/unknown.js';

/** An edit that only a run of the test can apply. The message says which part, and why. */
export class NeedsTestRun extends Error {}

/** What a call asks, as far as its source tells. */
interface Terms {
  fields: Record<string, unknown>;
  /** Whole objects and spreads that cannot be read, which may set any field. */
  hidden: unknown[];
  /** What an agent check is shown, and who votes: neither can be changed on a recorded transcript. */
  fixed?: unknown;
}

function termsOf(call: SourceCall): Terms {
  const hidden: unknown[] = [];
  const readable = (value: unknown, standIn: object = {}): unknown => {
    if (isUnknown(value)) return hidden.push(value) && standIn;
    if (!isPlainObject(value)) return value;
    hidden.push(...Object.keys(value).filter(isUnknown));
    const known = Object.entries(value).filter(([key]) => !isUnknown(key));
    return { ...(known.length < Object.keys(value).length && standIn), ...Object.fromEntries(known) };
  };
  const { subject, args } = call.given();
  const withOptionsAt = (first: number): unknown[] =>
    args.map((arg, index) => (index < first ? arg : readable(arg)));

  const matcher = matcherNames.find((name) => name === call.name);
  if (matcher) {
    const received = readable(subject, matcher === 'toMatchImage' ? { image: 'as recorded' } : {});
    return {
      fields: { ...inputOfCall(matcher, received, withOptionsAt(matcher === 'toPassRubric' ? 0 : 1)) },
      hidden,
    };
  }
  const method = builtInMethods.find((name) => `judge.${name}` === call.name);
  if (!method)
    throw new NeedsTestRun(
      `The call of ${call.name} was edited, and only the test can work out what it now asks.`,
    );
  const given = withOptionsAt(method === 'rubric' || method === 'passFail' ? 1 : 0);
  const options = given.at(-1);
  const jury = isPlainObject(options) ? options.jury : undefined;
  if (isPlainObject(options)) delete options.jury;
  const { input, context } = builtInCheckOf(method, given);
  return { fields: input, hidden, fixed: [context, jury] };
}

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
export function editedInputOf(recorded: RecordedInput, before: SourceCall, now: SourceCall): JudgeInput {
  const [old, edited] = [before, now].map((call) => readTerms(call)) as [Terms, Terms];
  if (!isDeepStrictEqual(old.hidden, edited.hidden)) {
    throw new NeedsTestRun('The code that builds this input was edited, and only the test can run it.');
  }
  if (!isDeepStrictEqual(old.fixed, edited.fixed)) {
    throw new NeedsTestRun(
      'The context or the jury of this check was edited, and only the test can apply that.',
    );
  }
  const input = new Map<string, unknown>(Object.entries(recorded));
  for (const field of new Set([...Object.keys(old.fields), ...Object.keys(edited.fields)])) {
    const [was, is] = [old.fields[field], edited.fields[field]];
    if (isDeepStrictEqual(was, is)) continue;
    const mayBeHidden =
      old.hidden.length > 0 && (is === undefined || !isDeepStrictEqual(was, input.get(field)));
    if (holdsUnknown(is) || mayBeHidden) {
      throw new NeedsTestRun(
        `The ${field} was edited, and it depends on values that exist only while the test runs.`,
      );
    }
    if (is === undefined) input.delete(field);
    else input.set(field, is);
  }
  return Object.fromEntries(input);
}

/** An unknown in place of a number looks like a mistake to the checks, and is not one. */
function readTerms(call: SourceCall): Terms {
  try {
    return termsOf(call);
  } catch (error) {
    if (error instanceof NeedsTestRun || !holdsUnknown(call.given().args)) throw error;
    throw new NeedsTestRun(
      'This assertion was edited, and some of its options exist only while the test runs.',
    );
  }
}
