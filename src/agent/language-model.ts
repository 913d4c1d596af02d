import { refusals } from '../providers/openai/chat-request.js';
import { assertReadWhole } from '../providers/openai/read-whole.js';
import { withoutRefused } from '../providers/optional-parameters.js';
import { JudgeError } from '../records/errors.js';
import type { PromptPart, ProviderReply, ProviderRequest } from '../records/provider.js';

/** An AI SDK `LanguageModel` object, from `ai` 6 or 7. */
export interface AppLanguageModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** Specification v2 gives strings and numbers where v3 and v4 give objects. */
interface Generated {
  content: { type: string; text?: string }[];
  finishReason: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number };
    outputTokens?: number | { total?: number };
    cachedInputTokens?: number;
  };
  response?: { body?: { system_fingerprint?: unknown } };
}

export const specifications = ['v2', 'v3', 'v4'];

/** Where the official providers keep their address. A wrapped model hides it. */
export function addressOf(model: AppLanguageModel): string | undefined {
  const { config } = model as { config?: { baseURL?: unknown; url?: (at: object) => unknown } };
  try {
    const address = config?.baseURL ?? config?.url?.({ path: '', modelId: model.modelId });
    return typeof address === 'string' ? address : undefined;
  } catch {
    // It may need a setting that a replay does without.
    return undefined;
  }
}

/**
 * Asks through the provider specification rather than `generateText`: that is the same in `ai` 6 and 7,
 * loads neither, and adds no retries or parsing to ours. The token limit is left to the app's model,
 * since nothing tells how much of it thinking would take.
 */
export async function askLanguageModel(
  model: AppLanguageModel,
  request: ProviderRequest,
): Promise<ProviderReply> {
  const { system, messages, schema, temperature, seed, signal } = request;
  const prompt = [
    { role: 'system', content: system },
    ...messages.map(({ role, parts }) => ({ role, content: parts.map(partOf) })),
  ];
  const generated = await withoutRefused(request.model, refusals, async (wanted) => {
    const options = {
      prompt,
      abortSignal: signal,
      ...(wanted('temperature') && { temperature }),
      ...(seed !== undefined && wanted('seed') && { seed }),
      ...(schema && wanted('response_format') && { responseFormat: { type: 'json', schema } }),
    };
    return (await model.doGenerate(options as never)) as Generated;
  });
  const text = generated.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const reply = { text, stop: stopOf(generated, request.model), usage: usageOf(generated) };
  const fromOllama = generated.response?.body?.system_fingerprint === 'fp_ollama';
  await assertReadWhole(
    { ...reply, fromOllama, showsThinking: false },
    { ...request, model: model.modelId },
    {
      label: `The server of ${request.model}`,
      baseUrl: addressOf(model) ?? '',
      query: {},
      queue: request.model,
    },
  );
  return reply;
}

function partOf(part: PromptPart): object {
  if (part.type !== 'text') throw new JudgeError('NO_VISION', 'Agent checks judge text only.');
  // Other providers find a shared prefix by themselves, and ignore this.
  const caching = { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } };
  return { type: 'text', text: part.text, ...(part.endsSharedPrefix && caching) };
}

function stopOf({ finishReason }: Generated, id: string): ProviderReply['stop'] {
  const { unified, raw } = typeof finishReason === 'string' ? { unified: finishReason } : finishReason;
  if (unified === 'length') return 'length';
  if (unified === 'content-filter') return 'refusal';
  // Some servers give no reason, or their own word for a normal end.
  if (unified === 'stop' || (unified !== 'error' && /^$|^(eos|end|stop)/i.test(raw ?? ''))) return 'end';
  throw new JudgeError(
    'BAD_REPLY',
    `${id} stopped with the reason "${raw ?? unified}". Run again, or use another judge.`,
  );
}

function usageOf({ usage = {} }: Generated): ProviderReply['usage'] {
  const { inputTokens: input, outputTokens: output } = usage;
  return {
    inputTokens: typeof input === 'object' ? input.total : input,
    outputTokens: typeof output === 'object' ? output.total : output,
    cachedInputTokens: typeof input === 'object' ? input.cacheRead : usage.cachedInputTokens,
  };
}
