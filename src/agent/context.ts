import * as z from 'zod';

const spanSchema = z.union(
  [z.enum(['none', 'current', 'all']), z.strictObject({ last: z.int().min(1) })],
  "expected 'none', 'current', 'all' or { last: n }, with n from 1",
);

/** Which turns to take. A turn is one user message and all that answers it, and `last` counts the current one. */
export type TurnSpan = 'none' | 'current' | { last: number } | 'all';

/** The evidence that a judge check sees. All that the agent said in the current turn is always included. */
export interface JudgeContext {
  /** User and assistant text, with no tool data. By default `all`. */
  messages?: TurnSpan;
  /** Tool calls with their results, but no pending ones. By default `all`. */
  tools?: TurnSpan;
}

export const contextSchema = z
  .strictObject({ messages: spanSchema.default('all'), tools: spanSchema.default('all') })
  .prefault({});

/** The index of the first turn that a span takes, of `count` turns. */
export function startOf(span: TurnSpan, count: number): number {
  if (span === 'all') return 0;
  return Math.max(0, count - (span === 'none' ? 0 : span === 'current' ? 1 : span.last));
}

/** A context in the words that results keep. */
export function describeContext({ messages = 'all', tools = 'all' }: JudgeContext): {
  messages: string;
  tools: string;
} {
  const words = (span: TurnSpan): string => (typeof span === 'string' ? span : `last ${span.last}`);
  return { messages: words(messages), tools: words(tools) };
}
