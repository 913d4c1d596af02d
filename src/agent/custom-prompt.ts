import * as z from 'zod';
import { textOf } from '../engine/input/plain-data.js';
import { exchangeLines } from '../engine/transcript.js';
import { exchangeOf } from '../records/exchange.js';
import type { ToolCall, Turn } from '../records/input.js';
import { filled, parseGiven } from './arguments.js';
import { liftExcerpts, masked } from './excerpts.js';

/** What a custom check's `prompt` is given. `tools` and `messages` are narrowed by the check's `context`. */
export interface PromptView {
  /** The user's message in the current turn. */
  input: { text: string };
  /** All that the agent said in the current turn. */
  answer: { text: string };
  tools: { calls: ToolCall[]; summary(): string };
  messages: { list: { role: string; content: string }[]; summary(): string };
}

/** The question, and the evidence for it. With no `context`, the evidence is the transcript. */
export type CustomPrompt = string | { task: string; context?: unknown };

const promptSchema = z.union(
  [
    filled.transform((task) => ({ task, context: undefined })),
    z.strictObject({ task: filled, context: z.unknown().optional() }),
  ],
  'expected text or { task, context? }',
);

function viewOf(request: string, conversation: Turn[]): PromptView {
  const calls = structuredClone(conversation.flatMap(({ toolCalls = [] }) => toolCalls));
  const list = conversation
    .filter(({ content }) => content !== '')
    .map(({ role, content }) => ({ role, content }));
  // A line of JSON for each, so that no text can forge the next entry.
  const summaryOf = (entries: object[]): string =>
    entries.map((entry) => JSON.stringify(entry)).join('\n') || '(none)';
  return {
    input: { text: request },
    answer: { text: exchangeOf({ conversation }).response?.content ?? '' },
    tools: { calls, summary: () => summaryOf(calls) },
    messages: { list, summary: () => summaryOf(list) },
  };
}

function dataOf(context: unknown): [string, string][] {
  if (context === undefined || context === null) return [];
  const isLabelled = Object.prototype.toString.call(context) === '[object Object]';
  return Object.entries(isLabelled ? context : { Context: context }).map(([label, value]) => [
    label,
    textOf(value ?? null, `context.${label}`),
  ]);
}

/** Runs the user's `prompt`, and parts the user's own words from all that the agent produced. */
export async function customPromptOf(
  prompt: (view: PromptView) => unknown,
  request: string,
  conversation: Turn[],
): Promise<{ task: string; data: [string, string][] }> {
  const run = async (view: PromptView): Promise<z.infer<typeof promptSchema>> =>
    parseGiven(promptSchema, await prompt(view), 'The prompt of t.judge.check');
  const blanked = conversation.map((turn) => ({ ...(masked(turn) as Turn), role: turn.role }));
  // Both start in the user's own call, while the variables that `prompt` reads still hold this turn's values.
  const [template, given] = await Promise.all([
    run(viewOf(masked(request) as string, blanked)).catch(() => undefined),
    run(viewOf(request, conversation)),
  ]);
  const { task, excerpts } = liftExcerpts(given.task, template?.task, [request, conversation]);
  const data = dataOf(given.context);
  if (data.length === 0)
    data.push(['Transcript', ['', ...exchangeLines(exchangeOf({ conversation }))].join('\n')]);
  return { task, data: [...data, ...excerpts] };
}
