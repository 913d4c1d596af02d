import * as z from 'zod';

export type JsonSchema = Record<string, unknown>;
export type ImageMediaType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';

export type PromptPart = (
  { type: 'text'; text: string } | { type: 'image'; mediaType: ImageMediaType; base64: string }
) & {
  /** Everything up to and including this part is likely to start later prompts too. */
  endsSharedPrefix?: boolean;
};

export interface PromptMessage {
  role: 'user' | 'assistant';
  /** Text parts carry their own line breaks, so they can be joined with nothing between them. */
  parts: PromptPart[];
}

/** What the engine asks of a model. */
export interface Prompt {
  /** Holds no user's text, and nor do worked examples, so a backend may keep its state for them anywhere. */
  system: string;
  messages: PromptMessage[];
  /** The reply should be constrained to this where the backend can. The prompt describes it too. */
  schema?: JsonSchema;
  /** Enough for the visible reply. A backend that also counts hidden thinking must add room for it. */
  maxTokens: number;
  temperature: number;
  seed?: number;
  /** Asks for `firstToken` in the reply. */
  firstTokenProbabilities?: boolean;
}

export const tuningSchema = z.object({
  temperature: z.number().min(0).max(2).optional(),
  /** Passed on as it is, since the values differ by provider and model. */
  reasoningEffort: z.string().min(1).optional(),
  /** The cap on all that one call writes, hidden thinking included. */
  maxOutputTokens: z.int().min(1).optional(),
});
/** What the user chose for a judge. Unlike our own choices, these are never dropped or raised to please a server. */
export type Tuning = z.infer<typeof tuningSchema>;

export interface ProviderRequest extends Prompt {
  /** The prompt's `temperature` and `maxTokens` already follow it. */
  tuning?: Tuning;
  /** The model id without its prefix. */
  model: string;
  /** Fires at the deadline and on cancellation. */
  signal: AbortSignal;
}

export interface ProviderReply {
  text: string;
  /** `length`: cut off at a token limit. `refusal`: declined or filtered. */
  stop: 'end' | 'length' | 'refusal';
  /** Why it declined, where the service says so. It is shown to the user. */
  refusalReason?: string;
  usage?: { inputTokens?: number; outputTokens?: number; cachedInputTokens?: number };
  /** The likeliest first tokens, with probabilities from 0 to 1. */
  firstToken?: { token: string; probability: number }[];
}

export const modelFactsSchema = z.object({
  /** The parameter count. It chooses how the judge is asked. */
  parameters: z.number().optional(),
  vision: z.boolean().optional(),
  /** The server passes this model's requests on to a hosted service. */
  cloud: z.boolean().optional(),
  /** Changes when the same name comes to mean other weights, which makes cached votes misses. */
  build: z.string().optional(),
});
/** What a backend knows of a model. Whatever it does not know is left out. */
export type ModelFacts = z.infer<typeof modelFactsSchema>;

/** Transport to a model. Retries, deadlines, concurrency, parsing and caching happen above it. */
export interface JudgeProvider {
  /** A thrown error with an HTTP `status` (and `headers`) is retried or reported as that status calls for. */
  complete(request: ProviderRequest): Promise<ProviderReply>;
  /** Called on replays too, so it should be cheap. */
  describe?(model: string, signal: AbortSignal): Promise<ModelFacts>;
  /** One-time work such as a download, done before a model's first request and outside its deadline. */
  prepare?(model: string, signal: AbortSignal): Promise<void>;
  /** How many requests may be in flight unless `JUDGE_CONCURRENCY` says otherwise. */
  concurrency?: number;
}
