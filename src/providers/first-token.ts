import * as z from 'zod';
import type { ProviderReply } from '../records/provider.js';

/** The most that OpenAI and Ollama give. */
export const topLogprobs = 20;

/** Log-probabilities for each generated token, as both OpenAI and Ollama write them. */
export const logprobsSchema = z
  .array(z.object({ top_logprobs: z.array(z.object({ token: z.string(), logprob: z.number() })).nullish() }))
  .nullish()
  .catch(undefined);

export function firstTokenOf(logprobs: z.infer<typeof logprobsSchema>): ProviderReply['firstToken'] {
  return logprobs?.[0]?.top_logprobs?.map(({ token, logprob }) => ({
    token,
    probability: Math.min(1, Math.exp(logprob)),
  }));
}
