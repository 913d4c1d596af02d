import * as z from 'zod';
import type { ToolCall } from '../../records/input.js';
import { textOf } from './plain-data.js';

const partsSchema = z.array(z.looseObject({ type: z.string() }));
const wordsSchema = z.object({ type: z.enum(['text', 'input_text', 'output_text']), text: z.string() });
const hiddenSchema = z.object({ type: z.enum(['reasoning', 'thinking', 'redacted_thinking']) });
const anything = z.unknown().optional();
/** As Anthropic and each version of the AI SDK write a call. */
const callSchema = z.union([
  z
    .object({
      type: z.literal('tool-call'),
      toolName: z.string(),
      input: anything,
      args: anything,
      result: anything,
    })
    .transform(({ toolName, input, args, result }) => ({
      name: toolName,
      input: input ?? args,
      output: result,
    })),
  z
    .object({ type: z.literal('tool_use'), name: z.string(), input: anything })
    .transform(({ name, input }) => ({ name, input })),
]);

/** A list of parts without the model's reasoning, or any other value as it is. */
export function withoutReasoning(content: unknown): unknown {
  if (!Array.isArray(content)) return content;
  const shown = content.filter((part) => !hiddenSchema.safeParse(part).success);
  return shown.length === 0 && content.length > 0 ? '' : shown;
}

/**
 * The words and the calls of a message's parts, or nothing for any other value. A model's reasoning and
 * the arguments of its calls were never said to the user, so they must not meet a rubric as its words.
 */
export function readParts(content: unknown, field: string): { words: string; calls: ToolCall[] } | undefined {
  const parts = Array.isArray(content) ? partsSchema.safeParse(content).data : undefined;
  if (!parts) return undefined;
  const lines: string[] = [];
  const calls: ToolCall[] = [];
  let unknown = 0;
  for (const part of parts) {
    const call = callSchema.safeParse(part).data;
    const words = wordsSchema.safeParse(part).data?.text;
    if (call) calls.push(call);
    else if (words !== undefined) lines.push(words);
    else if (!hiddenSchema.safeParse(part).success) {
      lines.push(textOf(part, field));
      unknown++;
    }
  }
  // A list such as [{ type: 'card' }] is an app's own data.
  return unknown > 0 && unknown === parts.length ? undefined : { words: lines.join('\n'), calls };
}
