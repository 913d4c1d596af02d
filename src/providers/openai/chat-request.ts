import type { OpenAI } from 'openai';
import type { PromptPart, ProviderRequest } from '../../records/provider.js';
import type { KeyedName } from '../catalog.js';
import { topLogprobs } from '../first-token.js';
import type { Wanted as WantedPart } from '../optional-parameters.js';
import { isPlainSchema, requiresEveryProperty } from '../plain-schema.js';
import { cacheMarksOf, textOf } from '../prompt-parts.js';

export type OpenAiCompatibleName = Exclude<KeyedName, 'anthropic'>;

type Body = OpenAI.ChatCompletionCreateParamsNonStreaming;

/** How one OpenAI-compatible provider differs from the others. */
export interface Dialect {
  /** The names of the token cap, in the order that they are tried. */
  caps: readonly ('max_tokens' | 'max_completion_tokens')[];
  /** Added to the cap from the first call, because hidden thinking counts against it. */
  thinkingRoom: number;
  refusesLogprobs?: boolean;
  /** Changes the common body into this provider's own. */
  adapt?: (body: Body, wanted: Wanted, request: ProviderRequest) => Body;
}

const newCapFirst = ['max_completion_tokens', 'max_tokens'] as const;
// Some servers, such as Ollama, ignore the new name instead of refusing it.
const oldCapFirst = ['max_tokens', 'max_completion_tokens'] as const;

export const dialects: Record<OpenAiCompatibleName, Dialect> = {
  openai: {
    caps: newCapFirst,
    thinkingRoom: 8192,
    adapt: (body, wanted) => (wanted('store') ? { ...body, store: false } : body),
  },
  openrouter: { caps: oldCapFirst, thinkingRoom: 8192, adapt: forOpenRouter },
  groq: { caps: newCapFirst, thinkingRoom: 2048, refusesLogprobs: true },
  nvidia: { caps: oldCapFirst, thinkingRoom: 2048 },
  // A gateway is often a slow local model, which a high cap would let ramble until the deadline.
  gateway: { caps: oldCapFirst, thinkingRoom: 0 },
};

/** OpenRouter does not say which parameter no endpoint takes. */
const noEndpoint = /requested parameters/i;

export const refusals = {
  // An error about the schema can quote a property that is named like another parameter.
  response_format: /response[_ ]format|json[_ ]schema|json_validate_failed|structured output/i,
  temperature: /temperature/i,
  seed: /\bseed\b/i,
  logprobs: /logprobs/i,
  max_tokens: /max_tokens/,
  max_completion_tokens: /max_completion_tokens/,
  prompt_cache_breakpoint: /prompt_cache_breakpoint/,
  store: /\bstore\b/,
  endpointWithSeed: noEndpoint,
  endpointWithTemperature: noEndpoint,
  endpointWithSchema: noEndpoint,
};
type Wanted = WantedPart<keyof typeof refusals>;

/** OpenAI takes four, and places one of its own. */
const mostCacheMarks = 3;

/** The body of a chat completion, with the user's tuning and only those of our own choices that are still `wanted`. */
export function chatRequestOf(name: OpenAiCompatibleName, request: ProviderRequest, wanted: Wanted): Body {
  const { model, system, messages, schema, maxTokens, temperature, seed, tuning = {} } = request;
  const { caps, refusesLogprobs, adapt } = dialects[name];
  const cap =
    caps.find((each) => wanted(each)) ?? (tuning.maxOutputTokens === undefined ? undefined : caps[0]);
  const marksPrefix = name === 'openai' && needsCacheMarks(model) && wanted('prompt_cache_breakpoint');
  const marks = marksPrefix ? cacheMarksOf(request, mostCacheMarks) : undefined;
  const body: Body = {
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
    ...((tuning.temperature !== undefined || wanted('temperature')) && { temperature }),
    ...(tuning.reasoningEffort && { reasoning_effort: tuning.reasoningEffort as OpenAI.ReasoningEffort }),
    ...(seed !== undefined && wanted('seed') && { seed }),
    ...(isPlainSchema(schema) &&
      schema.type === 'object' &&
      wanted('response_format', schema) && {
        response_format: {
          type: 'json_schema',
          json_schema: { name: 'judgement', strict: requiresEveryProperty(schema), schema },
        },
      }),
    ...(request.firstTokenProbabilities &&
      !refusesLogprobs &&
      wanted('logprobs') && { logprobs: true, top_logprobs: topLogprobs }),
  };
  return adapt?.(body, wanted, request) ?? body;
}

/**
 * An OpenRouter endpoint may ignore any parameter unless all are required. Where no endpoint takes them all,
 * our seed goes first, then our temperature, and the guarantee of the schema last.
 */
function forOpenRouter(
  { reasoning_effort: effort, ...body }: Body,
  wanted: Wanted,
  { schema = {}, tuning = {} }: ProviderRequest,
): Body {
  const common = {
    ...body,
    ...(effort && { reasoning: { effort } }),
    // Without this, a small endpoint cuts out the middle of the prompt.
    plugins: [{ id: 'context-compression', enabled: false }],
  };
  const guaranteesSchema = wanted('endpointWithSchema', schema);
  const isTuned = Object.values(tuning).some((value) => value !== undefined);
  if (!guaranteesSchema && !isTuned) return common;
  const { seed, temperature, response_format, ...rest } = common;
  const keepsTemperature =
    temperature !== undefined &&
    (tuning.temperature !== undefined || wanted('endpointWithTemperature', schema));
  const required = { ...rest, provider: { require_parameters: true } };
  return {
    ...required,
    ...(seed !== undefined && wanted('endpointWithSeed', schema) && { seed }),
    ...(keepsTemperature && { temperature }),
    ...(guaranteesSchema && { response_format }),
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
