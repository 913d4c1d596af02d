import * as z from 'zod';
import { JudgeError } from '../../records/errors.js';
import type { ProviderReply, ProviderRequest } from '../../records/provider.js';
import { firstTokenOf, logprobsSchema, topLogprobs } from '../first-token.js';
import { assertNoErrorIn, successful } from '../http.js';
import { isPlainSchema } from '../plain-schema.js';
import { imagesOf, textOf } from '../prompt-parts.js';
import { apiFetch } from '../transport/fetch.js';
import type { OllamaModel, OllamaServer } from './ollama-api.js';

const replySchema = z.object({
  message: z.object({ content: z.string() }).optional(),
  response: z.string().optional(),
  done_reason: z.enum(['stop', 'length']),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
  logprobs: logprobsSchema,
});

// The package's main entry would read any image string that names a local file, and send that file.
let loading: Promise<typeof import('ollama/browser')> | undefined;

/** One server, one model. */
export interface OllamaTarget extends OllamaServer {
  model: OllamaModel;
}

type Effort = 'low' | 'medium' | 'high';

/** Ollama's `think`: the user's `reasoningEffort`, or else as little as the model can do with. */
export function thinkingFor(model: OllamaModel, request: ProviderRequest): Effort | false {
  const alwaysThinks = /^gpt-?oss$/.test(model.architecture ?? '');
  const effort = request.tuning?.reasoningEffort;
  if (effort === undefined) return alwaysThinks && 'low';
  const refusal = (why: string): JudgeError =>
    new JudgeError('INVALID_CONFIG', `reasoningEffort is "${effort}", but local/${model.name} ${why}.`);
  if (effort === 'none') {
    if (alwaysThinks) throw refusal('cannot turn its thinking off. Use "low"');
    return false;
  }
  if (!model.thinks) throw refusal('does not think. Remove the setting');
  if (request.firstTokenProbabilities) {
    throw refusal(
      'is graded directly, from its first token. Remove the setting, or set grading to "reasoned"',
    );
  }
  // Ollama refuses a level that it does not know.
  return effort as Effort;
}

/** Sends one request with a given context size, and forbids the server to cut anything to fit it. */
export async function askOllama(
  { host, settings, model }: OllamaTarget,
  request: ProviderRequest,
  contextSize: number,
): Promise<ProviderReply> {
  const { Ollama } = await (loading ??= import('ollama/browser'));
  const { system, signal } = request;
  const format = isPlainSchema(request.schema) ? request.schema : undefined;
  const think = thinkingFor(model, request);
  // The client passes no signal on, drops the headers of an error, and prints to the console while reading one.
  const client = new Ollama({
    host,
    fetch: async (url, init) => successful(await apiFetch(settings)(url, { ...init, signal })),
  });
  const common = {
    model: model.name,
    stream: false as const,
    format,
    think,
    truncate: false,
    shift: false,
    ...(request.firstTokenProbabilities && { logprobs: true, top_logprobs: topLogprobs }),
    options: {
      num_ctx: contextSize,
      num_predict: request.maxTokens,
      temperature: request.temperature,
      seed: request.seed,
      // A penalty would push a checklist's answers away from those before them.
      repeat_penalty: 1,
      presence_penalty: 0,
      frequency_penalty: 0,
    },
  };
  const messages = request.messages.map(({ role, parts }) => {
    const images = imagesOf(parts).map(({ base64 }) => base64);
    return { role, content: textOf(parts), ...(images.length > 0 && { images }) };
  });
  // With thinking off, /api/chat lets a thinking model ignore the schema. /api/generate does not, but has one turn.
  const single = format && model.thinks && !think && messages.length === 1 && messages[0];
  const body = single
    ? await client.generate({ ...common, system, prompt: single.content, images: single.images })
    : await client.chat({ ...common, messages: [{ role: 'system', content: system }, ...messages] });

  assertNoErrorIn(body);
  const { data } = replySchema.safeParse(body);
  if (!data) {
    throw new JudgeError(
      'BAD_REPLY',
      `Ollama broke off the reply of ${model.name}, as it does when a model repeats itself. Use a larger judge.`,
    );
  }
  return {
    text: data.message?.content ?? data.response ?? '',
    stop: data.done_reason === 'stop' ? 'end' : 'length',
    usage: { inputTokens: data.prompt_eval_count, outputTokens: data.eval_count },
    firstToken: firstTokenOf(data.logprobs),
  };
}
