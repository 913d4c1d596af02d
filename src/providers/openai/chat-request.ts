import type { OpenAI } from 'openai';
import type { PromptPart, ProviderRequest } from '../../records/provider.js';
import type { KeyedName } from '../catalog.js';
import { topLogprobs } from '../first-token.js';
import { cacheMarksOf, textOf } from '../prompt-parts.js';

export type OpenAiCompatibleName = Exclude<KeyedName, 'anthropic'>;

/** How one OpenAI-compatible provider differs from the others. */
export interface Dialect {
  /** The names of the token cap, in the order that they are tried. */
  caps: readonly ('max_tokens' | 'max_completion_tokens')[];
  /** Added to the cap from the first call, because hidden thinking counts against it. */
  thinkingRoom: number;
  refusesLogprobs?: boolean;
  extras?: (wanted: Wanted) => object;
}

const newCapFirst = ['max_completion_tokens', 'max_tokens'] as const;
// Some servers, such as Ollama, ignore the new name instead of refusing it.
const oldCapFirst = ['max_tokens', 'max_completion_tokens'] as const;

export const dialects: Record<OpenAiCompatibleName, Dialect> = {
  openai: {
    caps: newCapFirst,
    thinkingRoom: 8192,
    extras: (wanted) => (wanted('store') ? { store: false } : {}),
  },
  openrouter: {
    caps: oldCapFirst,
    thinkingRoom: 8192,
    extras: (wanted) => ({
      // Without these, a small endpoint cuts out the middle of the prompt, and any may ignore the schema.
      plugins: [{ id: 'context-compression', enabled: false }],
      ...(wanted('require_parameters') && { provider: { require_parameters: true } }),
    }),
  },
  groq: { caps: newCapFirst, thinkingRoom: 2048, refusesLogprobs: true },
  nvidia: { caps: oldCapFirst, thinkingRoom: 2048 },
  // A gateway is often a slow local model, which a high cap would let ramble until the deadline.
  gateway: { caps: oldCapFirst, thinkingRoom: 0 },
};

export const refusals = {
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  response_format: /response[_ ]format|json[_ ]schema|json_validate_failed|structured output/i,
  logprobs: /logprobs/i,
  max_tokens: /max_tokens/,
  max_completion_tokens: /max_completion_tokens/,
  prompt_cache_breakpoint: /prompt_cache_breakpoint/,
  store: /\bstore\b/,
  require_parameters: /requested parameters/i,
};
type Wanted = (name: keyof typeof refusals) => boolean;

/** OpenAI takes four, and places one of its own. */
const mostCacheMarks = 3;

/** The body of a chat completion, with only the optional parameters that are still `wanted`. */
export function chatRequestOf(
  name: OpenAiCompatibleName,
  request: ProviderRequest,
  wanted: Wanted,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { model, system, messages, schema, maxTokens, temperature, seed } = request;
  const { caps, refusesLogprobs, extras } = dialects[name];
  const cap = caps.find(wanted);
  const marksPrefix = name === 'openai' && needsCacheMarks(model) && wanted('prompt_cache_breakpoint');
  const marks = marksPrefix ? cacheMarksOf(request, mostCacheMarks) : undefined;
  return {
    model,
    messages: [
      { role: 'system', content: system },
      ...messages.map(({ role, parts }) =>
        // Plain text is the one form that every server takes.
        role === 'user' && parts.some((part) => part.type === 'image' || marks?.has(part))
          ? { role, content: parts.map((part) => contentPartOf(part, marks?.has(part))) }
          : { role, content: textOf(parts) },
      ),
    ],
    ...(cap && { [cap]: maxTokens }),
    ...(wanted('temperature') && { temperature }),
    ...(seed !== undefined && wanted('seed') && { seed }),
    ...(schema &&
      wanted('response_format') && {
        response_format: { type: 'json_schema', json_schema: { name: 'judgement', strict: true, schema } },
      }),
    ...(request.firstTokenProbabilities &&
      !refusesLogprobs &&
      wanted('logprobs') && { logprobs: true, top_logprobs: topLogprobs }),
    ...extras?.(wanted),
  };
}

/** From GPT-5.6, a fixed prefix with a changing suffix is cached only up to a mark. */
function needsCacheMarks(model: string): boolean {
  const [, major = 0, minor = 0] = /^gpt-(\d)(?:\.(\d+))?(?!\d)/.exec(model) ?? [];
  return Number(major) > 5 || (Number(major) === 5 && Number(minor) >= 6);
}

function contentPartOf(part: PromptPart, marked = false): OpenAI.ChatCompletionContentPart {
  return {
    ...(part.type === 'text'
      ? { type: 'text', text: part.text }
      : { type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.base64}` } }),
    ...(marked && { prompt_cache_breakpoint: { mode: 'explicit' } }),
  };
}
