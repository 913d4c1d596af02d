import * as z from 'zod';
import { JudgeError } from '../../records/errors.js';
import type { ProviderReply, ProviderRequest } from '../../records/provider.js';
import { firstTokenOf, logprobsSchema, topLogprobs } from '../first-token.js';
import { fetchWhole, assertNoErrorIn, successful } from '../http.js';
import { imagesOf, textOf } from '../prompt-parts.js';
import type { OllamaModel } from './ollama-api.js';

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
export interface OllamaTarget {
  host: string;
  model: OllamaModel;
}

/** gpt-oss has no way to turn thinking off. */
export function alwaysThinks({ architecture }: OllamaModel): boolean {
  return /^gpt-?oss$/.test(architecture ?? '');
}

/** Sends one request with a given context size, and forbids the server to cut anything to fit it. */
export async function askOllama(
  { host, model }: OllamaTarget,
  request: ProviderRequest,
  contextSize: number,
): Promise<ProviderReply> {
  const { Ollama } = await (loading ??= import('ollama/browser'));
  const { system, schema, signal } = request;
  // The client passes no signal on, drops the headers of an error, and prints to the console while reading one.
  const client = new Ollama({
    host,
    fetch: async (url, init) => successful(await fetchWhole(url, { ...init, signal })),
  });
  const common = {
    model: model.name,
    stream: false as const,
    format: schema,
    think: alwaysThinks(model) ? ('low' as const) : false,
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
  const single = schema && model.thinks && !alwaysThinks(model) && messages.length === 1 && messages[0];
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
