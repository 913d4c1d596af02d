import type Anthropic from '@anthropic-ai/sdk';
import type { Settings } from '../project/settings.js';
import { JudgeError } from '../records/errors.js';
import type { Prompt, ProviderReply, ProviderRequest } from '../records/provider.js';
import type { Backend } from './backend.js';
import { type Endpoint, endpointOf } from './endpoint.js';
import { assertNoErrorIn, sdkOptions } from './http.js';
import { withoutRefused } from './optional-parameters.js';
import { isPlainSchema } from './plain-schema.js';
import { cacheMarksOf, type ImagePart } from './prompt-parts.js';
import { apiFetch } from './transport/fetch.js';

type Sdk = typeof import('./anthropic-sdk.js');

/** Many Claude models think by default, and that counts against `max_tokens`. */
const thinkingRoom = 16_000;
const mostCacheMarks = 4;
/** A longer image, such as a full-page screenshot, would be scaled down until its text could not be read. */
const longestScalableSide = 4000;

const refusals = {
  schema: /output_config(?!\.effort)|output format|structured output|schema/i,
  thinkingRoom: /max_tokens/,
};

const stops: Partial<Record<Anthropic.StopReason, ProviderReply['stop']>> = {
  end_turn: 'end',
  max_tokens: 'length',
  refusal: 'refusal',
};

let loading: Promise<Sdk> | undefined;

export function anthropicBackend(settings: Settings, model: string): Backend {
  const endpoint = endpointOf(settings, 'anthropic', model, /\/v1(\/messages)?$/);
  return { ...endpoint, provider: { complete: (request) => complete(settings, endpoint, request) } };
}

async function complete(
  settings: Settings,
  endpoint: Endpoint,
  request: ProviderRequest,
): Promise<ProviderReply> {
  const sdk = await (loading ??= import('./anthropic-sdk.js'));
  const client = new sdk.Anthropic({
    ...sdkOptions,
    apiKey: endpoint.key?.value,
    baseURL: endpoint.baseUrl,
    defaultQuery: endpoint.query,
    fetch: apiFetch(settings),
  });
  const { model, system, schema, maxTokens, temperature, signal, tuning = {} } = request;
  const messages = messagesOf(request, sdk);
  const message = await withoutRefused(`${endpoint.baseUrl} ${model}`, refusals, (wanted) => {
    const output: Anthropic.OutputConfig = {
      ...(tuning.reasoningEffort && { effort: tuning.reasoningEffort as Anthropic.OutputConfig['effort'] }),
      // The transform moves the bounds that the API refuses into descriptions.
      ...(isPlainSchema(schema) &&
        wanted('schema', schema) && {
          format: { type: 'json_schema', schema: sdk.transformJSONSchema(schema) },
        }),
    };
    const addsRoom = tuning.maxOutputTokens === undefined && wanted('thinkingRoom');
    return client.messages.create(
      {
        model,
        system,
        messages,
        max_tokens: maxTokens + (addsRoom ? thinkingRoom : 0),
        workspace_id: settings('ANTHROPIC_WORKSPACE_ID')?.value,
        // Anthropic's own API refuses `temperature`, and has no seed. Another server of this protocol may take it.
        ...(tuning.temperature !== undefined && { temperature }),
        ...(Object.keys(output).length > 0 && { output_config: output }),
      },
      { signal },
    );
  });
  return replyOf(message, `anthropic/${model}`);
}

function messagesOf(prompt: Prompt, sdk: Sdk): Anthropic.MessageParam[] {
  const marks = cacheMarksOf(prompt, mostCacheMarks);
  return prompt.messages
    .map(({ role, parts }) => ({
      role,
      // The API refuses a blank text block, and a message with no block.
      content: parts
        .filter((part) => part.type === 'image' || part.text.trim() !== '')
        .map((part) => ({
          ...(part.type === 'text' ? { type: 'text' as const, text: part.text } : imageBlockOf(part, sdk)),
          ...(marks.has(part) && { cache_control: { type: 'ephemeral' as const } }),
        })),
    }))
    .filter(({ content }) => content.length > 0);
}

function imageBlockOf({ mediaType, base64 }: ImagePart, sdk: Sdk): Anthropic.ImageBlockParam {
  const { width, height } = sdk.imageSize(Buffer.from(base64, 'base64'));
  return {
    type: 'image',
    source: { type: 'base64', media_type: mediaType, data: base64 },
    ...(Math.max(width, height) > longestScalableSide && { transformations: { oversized_image: 'error' } }),
  };
}

function replyOf(message: Anthropic.Message | undefined, id: string): ProviderReply {
  assertNoErrorIn(message);
  if (!Array.isArray(message?.content)) {
    throw new JudgeError('BAD_REPLY', `The reply for ${id} is not a message. Check ANTHROPIC_BASE_URL.`);
  }
  const { content, stop_reason: reason } = message;
  if (reason === 'model_context_window_exceeded') {
    throw new JudgeError(
      'CONTEXT_EXCEEDED',
      `The material and the reply do not fit in the context of ${id}. Shorten the material.`,
    );
  }
  const stop = reason && stops[reason];
  if (!stop)
    throw new JudgeError('BAD_REPLY', `${id} stopped early (${reason}). Run again, or use another judge.`);
  const { category, explanation } = message.stop_details ?? {};
  const usage: Partial<Anthropic.Usage> = message.usage ?? {};
  const cachedInputTokens = usage.cache_read_input_tokens ?? 0;
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    stop,
    refusalReason: [category, explanation].filter(Boolean).join(': ') || undefined,
    usage: {
      // Anthropic counts cached tokens apart from the input; the other providers count them in.
      inputTokens: (usage.input_tokens ?? 0) + cachedInputTokens + (usage.cache_creation_input_tokens ?? 0),
      outputTokens: usage.output_tokens,
      cachedInputTokens,
    },
  };
}
