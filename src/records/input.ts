import * as z from 'zod';

export const tierSchema = z.enum(['simple', 'medium', 'complex']);
export type Tier = z.infer<typeof tierSchema>;

/** How a direct judge of 3B parameters or more is asked. A smaller one, or one of unknown size, has no style. */
export const styleSchema = z.literal('lean');
export type Style = z.infer<typeof styleSchema>;

export const gradingSchema = z.enum(['reasoned', 'direct']);
/** How the judge is asked: for evidence and answers as JSON, or for one yes-or-no token per requirement. */
export type Grading = z.infer<typeof gradingSchema>;

export const toolCallSchema = z.object({
  name: z.string(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  error: z.string().optional(),
});
/** A tool that the assistant called before it wrote its turn, with the result or the failure. */
export type ToolCall = z.infer<typeof toolCallSchema>;

export const turnSchema = z.object({
  role: z.enum(['user', 'assistant', 'system', 'developer', 'tool']),
  content: z.string(),
  toolCalls: z.array(toolCallSchema).optional(),
});
export type Turn = z.infer<typeof turnSchema>;

/** Bytes, a data URI, or the path of a PNG, JPEG, GIF or WebP file. */
export type Image = Uint8Array | string;

/** Who judges, and how strictly. These can be given on the input or to a matcher. */
export interface JudgeOptions {
  /** A model id such as `local/qwen3.5:4b`. Without one: `tier`, then `JUDGE_MODEL`, then what Ollama has. */
  model?: string;
  tier?: Tier;
  /** How many times each model votes. */
  samples?: number;
  /** Models that each vote. A strict majority passes. */
  jury?: readonly string[];
  /** 0 to 100. Without it, every requirement must be met. */
  minScore?: number;
  /** Judges two images in both orders, and fails a verdict that flips. */
  strict?: boolean;
}

/** What to judge, and against what. */
export interface JudgeInput extends JudgeOptions {
  /** Text, or an SDK's message or parts. */
  userMessage?: string | object;
  /** Text, or an SDK's response, messages or parts. Other plain data is judged as its JSON. `null` is an error. */
  botResponse?: string | number | boolean | object | null;
  /** Plain messages, or an SDK's. All that the assistant said since the user's last message is judged. */
  conversation?: readonly ({ role: string; content: unknown; toolCalls?: readonly ToolCall[] } | object)[];
  rubric?: string | readonly string[];
  /** Compared in substance, never in wording. Alone, it is the rubric. */
  referenceAnswer?: string;
  /** Sources that must support every claim in the response. */
  context?: string | readonly string[];
  image?: Image;
  referenceImage?: Image;
}

const textsSchema = z.union([z.string(), z.array(z.string())]);

export const recordedInputSchema = z.object({
  userMessage: z.string().optional(),
  botResponse: z.string().optional(),
  conversation: z.array(turnSchema).optional(),
  rubric: textsSchema.optional(),
  referenceAnswer: z.string().optional(),
  context: textsSchema.optional(),
  image: z.string().optional(),
  referenceImage: z.string().optional(),
  model: z.string().optional(),
  tier: tierSchema.optional(),
  samples: z.number().optional(),
  jury: z.array(z.string()).optional(),
  minScore: z.number().optional(),
  strict: z.boolean().optional(),
  /** Only in a dataset's case whose messages could not be read: the error that judging it gives. */
  unreadable: z.string().optional(),
});
/**
 * A checked `JudgeInput` as plain JSON, which can be judged again as it stands.
 * Its images are data URIs in memory, and paths relative to the project root on disk.
 */
export type RecordedInput = z.infer<typeof recordedInputSchema>;

/** Starts the id of an app's own `LanguageModel`, which only its test can build. */
export const appJudgePrefix = 'ai-sdk:';

export const imageFields = ['image', 'referenceImage'] as const;

/** A field that takes one text or a list, as a list. */
export function listOf(texts: string | readonly string[] | undefined): readonly string[] {
  return typeof texts === 'string' ? [texts] : (texts ?? []);
}
