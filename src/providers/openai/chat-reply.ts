import * as z from 'zod';
import { JudgeError } from '../../records/errors.js';
import type { Prompt, ProviderReply } from '../../records/provider.js';
import type { Endpoint } from '../endpoint.js';
import { firstTokenOf, logprobsSchema } from '../first-token.js';
import { assertNoErrorIn, ServerFailure } from '../http.js';
import { tryParseJson } from '../try-parse-json.js';

const count = z.number().optional().catch(undefined);
const words = z.string().nullish().catch(undefined);

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.union([z.string(), z.array(z.object({ type: z.string(), text: words }))]).nullish(),
      refusal: words,
      reasoning_content: words,
      reasoning: words,
    })
    .nullish(),
  logprobs: z.object({ content: logprobsSchema }).nullish().catch(undefined),
});

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  system_fingerprint: words,
  usage: z
    .object({
      prompt_tokens: count,
      completion_tokens: count,
      total_tokens: count,
      prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
    })
    .nullish(),
});

const stops = new Map<string, ProviderReply['stop']>([
  ...['', 'stop', 'eos', 'eos_token', 'end_turn', 'stop_sequence'].map((reason) => [reason, 'end'] as const),
  ...['length', 'max_tokens', 'model_length'].map((reason) => [reason, 'length'] as const),
  ...['content_filter', 'refusal'].map((reason) => [reason, 'refusal'] as const),
]);

/** A reply, and what it gives away about the model and the server. */
export interface ChatReply extends ProviderReply {
  showsThinking: boolean;
  fromOllama: boolean;
}

/** Reads what a server sent with HTTP 200, which may be an error, a web page or nothing. */
export function readChatReply(body: unknown, prompt: Prompt, { label, advice }: Endpoint): ChatReply {
  assertNoErrorIn(body);
  const { data } = completionSchema.safeParse(body);
  if (!data) {
    throw new JudgeError(
      'BAD_REPLY',
      `${label} replied with something other than a chat completion. ${advice?.BAD_REPLY}`,
    );
  }
  const {
    choices: [choice],
    usage,
  } = data;
  assertNoErrorIn(choice);
  const stop = stops.get(choice.finish_reason?.toLowerCase() ?? '');
  if (!stop) throw new ServerFailure(`the reply ended with finish_reason "${choice.finish_reason}"`);

  const { content, refusal, reasoning_content, reasoning } = choice.message ?? {};
  const visible = Array.isArray(content)
    ? content.map((part) => (part.type === 'text' ? part.text : '')).join('')
    : (content ?? '');
  const thinking = reasoning_content ?? reasoning ?? '';
  // LM Studio files a thinking model's constrained reply under its thinking.
  const misfiled =
    visible === '' && stop === 'end' && prompt.schema !== undefined && tryParseJson(thinking) !== undefined;
  const unlisted = (usage?.total_tokens ?? 0) - (usage?.prompt_tokens ?? 0) - (usage?.completion_tokens ?? 0);
  return {
    text: refusal || (misfiled ? thinking : visible),
    stop: refusal ? 'refusal' : stop,
    usage: {
      inputTokens: usage?.prompt_tokens,
      outputTokens: usage?.completion_tokens,
      cachedInputTokens: usage?.prompt_tokens_details?.cached_tokens,
    },
    firstToken: firstTokenOf(choice.logprobs?.content),
    showsThinking:
      thinking !== '' ||
      /^\s*<think>/.test(visible) ||
      (usage?.completion_tokens_details?.reasoning_tokens ?? unlisted) > 0,
    fromOllama: data.system_fingerprint === 'fp_ollama',
  };
}
