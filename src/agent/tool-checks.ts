import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { asJson } from '../engine/input/plain-data.js';
import { tryParseJson } from '../providers/try-parse-json.js';
import { invalidInput } from '../records/errors.js';
import { filled, parseGiven } from './arguments.js';
import { startOf } from './context.js';
import type { AgentToolCall } from './messages.js';
import { callsOf, type ThreadTurn } from './thread.js';

/** Which calls of a tool count. */
export interface ToolFilter {
  /** The whole input (any part of it, to forbid a call), or a function that returns true for the right one. */
  input?: unknown;
  /** By default every call counts, failed and pending ones too. */
  status?: AgentToolCall['status'];
  /** By default `current`; `didNotCallTool` also takes earlier turns. Seeded history never counts. */
  turns?: 'current' | { last: number } | 'all';
}

const filterSchema = z.strictObject({
  input: z.unknown().optional(),
  status: z.enum(['done', 'failed', 'pending']).optional(),
  turns: z.union([z.enum(['current', 'all']), z.strictObject({ last: z.int().min(1) })]).optional(),
});
const countedSchema = filterSchema.extend({ times: z.int().min(0).optional() });

const longestInput = 200;
const mostCallsListed = 20;

/** The calls in reach of a check, and where those that it asks about stand among them. */
export interface Matches {
  calls: AgentToolCall[];
  places: number[];
  times?: number;
}

/** `from` is the first turn in reach when the options name none. */
export function matchCalls(
  method: 'calledTool' | 'didNotCallTool',
  turns: ThreadTurn[],
  name: unknown,
  options: unknown = {},
  from: number,
): Matches {
  const wanted = parseGiven(filled, name, `t.${method}`);
  const filter: z.infer<typeof countedSchema> = parseGiven(
    method === 'calledTool' ? countedSchema : filterSchema,
    options,
    `t.${method}`,
  );
  const start = filter.turns ? startOf(filter.turns, turns.length) : from;
  const calls = structuredClone(turns.slice(start).flatMap(callsOf));
  const times = method === 'calledTool' ? filter.times : 0;
  if (times === 0) assertNotMisspelt(wanted, calls);
  // A forbidden call must not get past the check by having one more field.
  const compare = times === 0 ? contains : isDeepStrictEqual;
  const places = calls.flatMap((call, place) =>
    call.name === name &&
    (filter.status ?? call.status) === call.status &&
    fits(call.input, filter.input, compare)
      ? place
      : [],
  );
  return { calls, places, times };
}

/** No call has a misspelt name, so forbidding one could never fail. */
function assertNotMisspelt(name: string, calls: AgentToolCall[]): void {
  const letters = (text: string): string => text.toLowerCase().replace(/[\s_.-]/g, '');
  const meant = calls.find((call) => call.name !== name && letters(call.name) === letters(name));
  if (meant) throw invalidInput(`The agent called ${meant.name}. Did you mean that, and not ${name}?`);
}

function contains(whole: unknown, part: unknown): boolean {
  if (typeof part !== 'object' || part === null) return whole === part;
  if (typeof whole !== 'object' || whole === null) return false;
  if (Array.isArray(part)) {
    return Array.isArray(whole) && part.every((item) => whole.some((other) => contains(other, item)));
  }
  return Object.entries(part).every(([key, item]) => contains((whole as Record<string, unknown>)[key], item));
}

function fits(given: unknown, wanted: unknown, compare: typeof contains): boolean {
  if (wanted === undefined) return true;
  // OpenAI gives a call's arguments as JSON text, in which no field would ever be found.
  const parsed = typeof given === 'string' && typeof wanted !== 'string' && tryParseJson(given);
  const input = parsed && typeof parsed === 'object' ? parsed : given;
  if (typeof wanted === 'function') {
    const answer = (wanted as (input: unknown) => unknown)(input);
    if (typeof answer !== 'boolean')
      throw invalidInput('An input function must return true or false, at once.');
    return answer;
  }
  return compare(asJson(input), asJson(wanted));
}

function listed(calls: AgentToolCall[]): string {
  if (calls.length === 0) return 'No tool was called.';
  const shown = calls.slice(0, mostCallsListed).map(({ name, input, status }) => {
    const json = JSON.stringify(input) ?? '';
    const brief = json.length > longestInput ? `${json.slice(0, longestInput)}…` : json;
    return `${name}(${brief})${status === 'done' ? '' : ` [${status}]`}`;
  });
  return `Calls: ${shown.join(', ')}${calls.length > shown.length ? ', …' : '.'}`;
}

/** Each of these gives what is wrong, or nothing. */
export function countProblem({ calls, places, times }: Matches): string | undefined {
  if (times === undefined ? places.length > 0 : places.length === times) return undefined;
  return `Expected ${times ?? 'at least 1'} matching call${(times ?? 1) === 1 ? '' : 's'}, and found ${places.length}. ${listed(calls)}`;
}

/** Compares the first matching call with the first other call of `other`. Both must exist. */
export function orderProblem(
  { calls, places }: Matches,
  side: 'after' | 'before',
  other: unknown,
): string | undefined {
  const name = parseGiven(filled, other, side);
  const [first] = places;
  const place = calls.findIndex((call, index) => call.name === name && index !== first);
  if (first !== undefined && place >= 0 && first > place === (side === 'after')) return undefined;
  return `Expected the first matching call ${side} a call of ${name}. ${listed(calls)}`;
}

export function completionProblem(turn: ThreadTurn): string | undefined {
  const pending = callsOf(turn).filter(({ status }) => status === 'pending');
  if (pending.length > 0) return `The turn waits on ${pending.map(({ name }) => name).join(', ')}.`;
  if (turn.unfinished) return `The agent stopped early: ${turn.unfinished}.`;
  return turn.answer?.trim() ? undefined : 'The answer is empty.';
}
