import * as z from 'zod';
import { toolCallSchema, type Turn, turnSchema } from '../../records/input.js';
import { readParts } from './content-parts.js';
import { textOf } from './plain-data.js';

const openAiCallSchema = z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) });

/** A turn as chat SDKs hold it. Fields such as ids and timestamps are not material, and are left out. */
export const givenTurnSchema = z
  .object({
    role: z.string().toLowerCase().pipe(turnSchema.shape.role),
    content: z.unknown().optional(),
    toolCalls: z.array(z.strictObject(toolCallSchema.shape)).optional(),
    tool_calls: z.array(openAiCallSchema).nullish(),
  })
  .refine((turn) => turn.content !== undefined || turn.toolCalls || turn.tool_calls, {
    path: ['content'],
    message: 'is missing',
  });

export function turnOf(given: z.infer<typeof givenTurnSchema>, index: number): Turn {
  const field = `conversation[${index}]`;
  const parts = readParts(given.content, `${field}.content`);
  const content = parts?.words ?? textOf(given.content ?? '', `${field}.content`);
  const calls = [
    ...(parts?.calls ?? []),
    ...(given.toolCalls ?? []),
    ...(given.tool_calls ?? []).map((call) => ({ name: call.function.name, input: call.function.arguments })),
  ];
  if (calls.length === 0) return { role: given.role, content };
  return {
    role: given.role,
    content,
    toolCalls: JSON.parse(textOf(calls, `${field}.toolCalls`)) as Turn['toolCalls'],
  };
}
