import * as z from 'zod';
import { invalidInput, messageOf } from '../../../records/errors.js';
import { describeIssues } from '../../../records/issues.js';
import { asJson, textOf } from '../plain-data.js';
import {
  type Call,
  type Fields,
  fieldsIn,
  isFields,
  notUnderstood,
  optionalText,
  type Outcome,
  type Result,
} from './message.js';

export function call(field: string, id: unknown, name: unknown, input: unknown, outcome?: Outcome): Call[] {
  if (typeof name !== 'string') throw notUnderstood(field, 'is a tool call with no name');
  const made = { name, ...(input !== undefined && { input: asJson(input) }), ...outcome };
  return [{ kind: 'call', id: optionalText(id), call: made, state: outcome ? 'ended' : 'open' }];
}

export function result(id: unknown, name: unknown, outcome: Outcome): Result[] {
  return [{ kind: 'result', id: optionalText(id), name: optionalText(name), outcome }];
}

export function outcome(value: unknown, hasFailed: boolean = false): Outcome {
  if (!hasFailed) return value === undefined ? {} : { output: asJson(value) };
  const isData = typeof value === 'object' && value !== null && !('message' in value);
  return { error: isData ? JSON.stringify(value) : messageOf(value ?? 'It failed.') };
}

export function denial(reason: unknown): Outcome {
  return { error: `Denied, so not run. ${optionalText(reason) ?? ''}`.trim() };
}

/** An item of `tool_calls`, as OpenAI or LangChain writes it. */
export function readListedCall(given: unknown, field: string): Call[] {
  const listed = fieldsIn(given);
  const { name, arguments: written, args, input } = fieldsIn(listed.function ?? listed.custom ?? listed);
  const failure = listed.error ? outcome(listed.error, true) : undefined;
  return call(field, listed.id, name, written ?? args ?? input, failure);
}

/** A call that holds its own result: a tool part of an AI SDK UI message, or a tool invocation. */
export function readInvocation(invocation: Fields, name: unknown, field: string): Call[] {
  const { toolCallId, input, args, rawInput } = invocation;
  return call(field, toolCallId, name, input ?? args ?? rawInput, invocationOutcome(invocation));
}

function invocationOutcome(invocation: Fields): Outcome | undefined {
  const { state, errorText, approval, isError } = invocation;
  const value = invocation.result === undefined ? invocation.output : invocation.result;
  if (state === 'output-error') return outcome(errorText, true);
  if (state === 'output-denied') return denial(fieldsIn(approval).reason);
  const hasEnded = value !== undefined || state === 'result' || state === 'output-available';
  return hasEnded ? outcome(value, isError === true) : undefined;
}

const anything = z.unknown().optional();

/** Strict, because a result under another name would be left out of what the judge sees. */
const plainCallSchema = z.strictObject({
  name: z.string().optional(),
  toolName: z.string().optional(),
  input: anything,
  output: anything,
  error: anything,
  pending: z.boolean().optional(),
  status: z.enum(['done', 'failed', 'pending']).optional(),
  id: anything,
  toolCallId: anything,
  type: anything,
});

/** An item of `toolCalls`, which is this package's own form. */
export function readPlainCall(given: unknown, field: string): Call[] {
  if (isFields(given) && isFields(given.function)) return readListedCall(given, field);
  const parsed = plainCallSchema.safeParse(given);
  if (!parsed.success)
    throw invalidInput(
      `${field}: ${describeIssues(parsed.error)}. A call is { name, input?, output?, error? }.`,
    );
  const { name, toolName, input, output, error, pending, status, id, toolCallId } = parsed.data;
  // A copy, since a tool may go on to change what it returned.
  const data = JSON.parse(textOf({ input, output }, field)) as Fields;
  const hasFailed = (error !== undefined && error !== null) || status === 'failed';
  const ending = { ...outcome(data.output), ...(hasFailed && outcome(error, true)) };
  const isHeld = !hasFailed && (pending === true || status === 'pending');
  return call(field, id ?? toolCallId, name ?? toolName, data.input, ending).map((made) =>
    isHeld ? { ...made, state: 'held' } : made,
  );
}
