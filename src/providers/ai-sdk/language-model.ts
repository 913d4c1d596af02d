import { JudgeError } from '../../records/errors.js';
import { appJudgePrefix } from '../../records/input.js';
import type { AppLanguageModel } from '../../records/language-model.js';
import type { JudgeProvider, PromptPart, ProviderReply, ProviderRequest } from '../../records/provider.js';
import { refusals } from '../openai/chat-request.js';
import { assertReadWhole } from '../openai/read-whole.js';
import { withoutRefused } from '../optional-parameters.js';
import { assertHonoured, effortOptions, type SettingsAccount } from './settings.js';

/** Specification v2 gives strings and numbers where v3 and v4 give objects. */
interface Generated extends SettingsAccount {
  content: { type: string; text?: string }[];
  finishReason: string | { unified: string; raw?: string };
  usage?: {
    inputTokens?: number | { total?: number; cacheRead?: number };
    outputTokens?: number | { total?: number };
    cachedInputTokens?: number;
  };
  response?: { body?: { system_fingerprint?: unknown } };
}

export function languageModelId({ provider, modelId }: AppLanguageModel): string {
  // Our own prefixes end with a slash.
  return `${appJudgePrefix}${provider}:${modelId}`;
}

/** Calls through one provider share one queue, so each model is wrapped once. */
const providers = new WeakMap<AppLanguageModel, JudgeProvider>();

export function providerOver(model: AppLanguageModel): JudgeProvider {
  const provider = providers.get(model) ?? { complete: (request) => askLanguageModel(model, request) };
  providers.set(model, provider);
  return provider;
}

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
 * loads neither, and adds no retries or parsing to ours. Unless the user set a token limit, it is
 * left to the model, since nothing tells how much of it thinking would take.
 */
async function askLanguageModel(model: AppLanguageModel, request: ProviderRequest): Promise<ProviderReply> {
  const { system, messages, schema, temperature, seed, signal, tuning = {} } = request;
  const prompt = [
    { role: 'system', content: system },
    ...messages.map(({ role, parts }) => ({ role, content: parts.map((part) => partOf(part, model)) })),
  ];
  const generated = await withoutRefused(request.model, refusals, async (wanted) => {
    const options = {
      prompt,
      abortSignal: signal,
      ...((tuning.temperature !== undefined || wanted('temperature')) && { temperature }),
      ...(tuning.maxOutputTokens !== undefined && { maxOutputTokens: tuning.maxOutputTokens }),
      ...(tuning.reasoningEffort !== undefined && effortOptions(model, tuning.reasoningEffort)),
      ...(seed !== undefined && wanted('seed') && { seed }),
      ...(schema && wanted('response_format', schema) && { responseFormat: { type: 'json', schema } }),
    };
    return (await model.doGenerate(options as never)) as Generated;
  });
  assertHonoured(model, request, generated);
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

function partOf(part: PromptPart, { specificationVersion }: AppLanguageModel): object {
  // Other providers find a shared prefix by themselves, and ignore this.
  const caching = { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } };
  const mark = part.endsSharedPrefix && caching;
  if (part.type === 'text') return { type: 'text', text: part.text, ...mark };
  const data = specificationVersion === 'v4' ? { type: 'data', data: part.base64 } : part.base64;
  return { type: 'file', mediaType: part.mediaType, data, ...mark };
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
