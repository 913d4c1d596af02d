import * as z from 'zod';
import type { Prompt, ProviderReply } from '../../src/records/provider.js';

/** As much of OpenAI's request as the peers use. */
const requestSchema = z.object({
  messages: z.array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })),
  max_tokens: z.number().default(1024),
  temperature: z.number().default(0),
  response_format: z
    .object({ json_schema: z.object({ schema: z.record(z.string(), z.unknown()) }).optional() })
    .optional(),
});

export function promptOf(body: unknown): Prompt {
  const { messages, max_tokens, temperature, response_format } = requestSchema.parse(body);
  return {
    system: messages.flatMap(({ role, content }) => (role === 'system' ? content : [])).join('\n'),
    messages: messages.flatMap(({ role, content }) =>
      role === 'system' ? [] : { role, parts: [{ type: 'text' as const, text: content }] },
    ),
    schema: response_format?.json_schema?.schema,
    maxTokens: max_tokens,
    temperature,
  };
}

export function completionOf({ text, stop, usage }: ProviderReply): object {
  const { inputTokens = 0, outputTokens = 0 } = usage ?? {};
  return {
    object: 'chat.completion',
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content: text },
        finish_reason: stop === 'length' ? 'length' : 'stop',
      },
    ],
    usage: {
      prompt_tokens: inputTokens,
      completion_tokens: outputTokens,
      total_tokens: inputTokens + outputTokens,
    },
  };
}
