import * as z from 'zod';
import { textOf } from '../engine/input/plain-data.js';
import { messageOf } from '../records/errors.js';

/** A tool call as a function agent or `history` gives it. */
export interface GivenToolCall {
  name: string;
  input?: unknown;
  output?: unknown;
  /** Marks the call as failed. */
  error?: unknown;
  /** The call waits for a person or a client, so it has no result yet. */
  pending?: boolean;
}

/** A tool call as checks see it. */
export interface AgentToolCall {
  name: string;
  input?: unknown;
  output?: unknown;
  error?: string;
  status: 'done' | 'failed' | 'pending';
}

/** A message as a function agent gets it. A list of these is also a list of AI SDK messages. */
export type AgentMessage =
  | { role: 'system'; content: string }
  | { role: 'user'; content: string }
  | { role: 'assistant'; content: string; toolCalls?: AgentToolCall[] };

/** A plain message, or an AI SDK `ModelMessage` with its parts. */
export interface HistoryMessage {
  role: string;
  content: string | readonly { type: string }[];
  toolCalls?: readonly GivenToolCall[];
}

const ignored = z.unknown().optional();

/** Strict, because a result under another name would be left out of what the judge sees. */
export const givenCallSchema = z
  .strictObject({
    name: z.string().optional(),
    toolName: z.string().optional(),
    input: z.unknown().optional(),
    output: z.unknown().optional(),
    error: z.unknown().optional(),
    pending: z.boolean().optional(),
    status: z.enum(['done', 'failed', 'pending']).optional(),
    id: ignored,
    toolCallId: ignored,
    type: ignored,
  })
  .refine((call) => call.name ?? call.toolName, { path: ['name'], message: 'is missing' })
  .transform(({ name, toolName, input, output, error, pending, status }): AgentToolCall => {
    const failed = error !== undefined && error !== null;
    // A copy, since a tool may go on to change what it returned.
    const data = JSON.parse(textOf({ input, output }, 'A tool call')) as object;
    return {
      name: name ?? toolName ?? '',
      ...data,
      ...(failed && { error: errorTextOf(error) }),
      status: failed ? 'failed' : pending ? 'pending' : (status ?? 'done'),
    };
  });

const partSchema = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  toolCallId: z.string().optional(),
  toolName: z.string().optional(),
  approvalId: z.string().optional(),
});
export type Part = z.infer<typeof partSchema>;

export const messageSchema = z.looseObject({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(partSchema)], 'expected text or a list of AI SDK parts'),
  toolCalls: z.array(givenCallSchema).optional(),
  tool_calls: z.undefined('is not read; use toolCalls: [{ name, input, output }]').optional(),
});
export type Message = z.infer<typeof messageSchema>;

export function partsOf({ content }: Message): Part[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

/** The words of a part. Media is named, so that the judge knows that it has not seen it. */
export function wordsOf({ type, text }: Part): string {
  if (type === 'text') return text ?? '';
  return /^(image|file|media)/.test(type) ? `[${type}, not shown]` : '';
}

function errorTextOf(error: unknown): string {
  const isData = typeof error === 'object' && error !== null && !('message' in error);
  return isData ? JSON.stringify(error) : messageOf(error);
}

/** Unwraps the output of a `tool-result` part, which is what the agent's model saw. */
export function resultOf(output: unknown): Pick<AgentToolCall, 'output' | 'error' | 'status'> {
  const { type = '', value, reason } = (output ?? {}) as { type?: string; value?: unknown; reason?: string };
  if (type.startsWith('error')) return { status: 'failed', error: errorTextOf(value) };
  if (type === 'execution-denied')
    return { status: 'failed', error: `Denied, so not run. ${reason ?? ''}`.trim() };
  if (type === 'content') return { status: 'done', output: (value as Part[]).map(wordsOf).join('\n') };
  return { status: 'done', output: asJson(type === 'json' || type === 'text' ? value : output) };
}

/** A copy of a value as a model gets it. */
export function asJson(value: unknown): unknown {
  return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
}

/** A message in the AI SDK's form, where plain tool calls and their results are messages of their own. */
export function sdkMessagesOf({ toolCalls = [], ...message }: Message, place: number): Message[] {
  const calls = toolCalls
    .filter(({ status }) => status !== 'pending')
    .flatMap(({ name: toolName, input = {}, output = null, error }, index): Message[] => {
      const call = { toolCallId: `history-${place}-${index}`, toolName };
      const result =
        error === undefined ? { type: 'json', value: output } : { type: 'error-text', value: error };
      return [
        { role: 'assistant', content: [{ type: 'tool-call', ...call, input }] },
        { role: 'tool', content: [{ type: 'tool-result', ...call, output: result }] },
      ];
    });
  return message.content === '' ? calls : [...calls, message];
}
