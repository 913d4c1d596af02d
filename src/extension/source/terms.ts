import { builtInCheckOf, builtInMethods } from '../../agent/built-in-checks.js';
import { inputOfCall, matcherNames } from '../../matchers/matcher-input.js';
import type { Given } from './calls.js';
import { isPlainObject, isUnknown } from './unknown.js';

/** What a call asks, as far as its source tells. */
export interface Terms {
  fields: Record<string, unknown>;
  /** Whole objects and spreads that cannot be read, which may set any field. */
  hidden: unknown[];
  /** What an agent check is shown, and who votes: neither can be changed on a recorded transcript. */
  fixed?: unknown;
  /** What an agent check is listed as. */
  name?: string;
}

/** The terms of a matcher or a built-in check. It throws if the arguments are wrong, as the test would. */
export function termsOf(name: string, { subject, args, judge }: Given): Terms | undefined {
  const hidden: unknown[] = [];
  const readable = (value: unknown, standIn: object = {}): unknown => {
    if (isUnknown(value)) return hidden.push(value) && standIn;
    if (!isPlainObject(value)) return value;
    hidden.push(...Object.keys(value).filter(isUnknown));
    const known = Object.entries(value).filter(([key]) => !isUnknown(key));
    return { ...(known.length < Object.keys(value).length && standIn), ...Object.fromEntries(known) };
  };
  const withOptionsAt = (first: number): unknown[] =>
    args.map((arg, index) => (index < first ? arg : readable(arg)));

  const matcher = matcherNames.find((known) => known === name);
  if (matcher) {
    const received = readable(subject, matcher === 'toMatchImage' ? { image: 'as recorded' } : {});
    return {
      fields: { ...inputOfCall(matcher, received, withOptionsAt(matcher === 'toPassRubric' ? 0 : 1)) },
      hidden,
    };
  }
  const method = builtInMethods.find((known) => `judge.${known}` === name);
  if (!method) return undefined;
  const given = withOptionsAt(method === 'rubric' || method === 'passFail' ? 1 : 0);
  const options = given.at(-1);
  const jury = isPlainObject(options) ? options.jury : undefined;
  if (isPlainObject(options)) delete options.jury;
  const check = builtInCheckOf(method, given);
  return { fields: check.input, hidden, fixed: [check.context, jury, judge], name: check.name };
}

/** The same, or nothing if the arguments are wrong. */
export function termsIfValid(name: string, given: Given): Terms | undefined {
  try {
    return termsOf(name, given);
  } catch {
    return undefined;
  }
}
