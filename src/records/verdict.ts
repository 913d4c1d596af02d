import * as z from 'zod';
import { errorRecordSchema } from './errors.js';
import { gradingSchema, recordedInputSchema, styleSchema } from './input.js';
import { seatSchema } from './seat.js';

/** A `statement` is a piece of the response that the sources must support. */
export const checkKindSchema = z.enum(['requirement', 'reference', 'statement']);

export const criterionSchema = z.object({
  criterion: z.string(),
  /** Absent on a custom agent check, and in some stored verdicts. */
  kind: checkKindSchema.optional(),
  met: z.boolean(),
  why: z.string(),
  /** A direct judge's probability of yes. */
  probability: z.number().optional(),
  /** The sentence in which a direct judge explained its no afterwards. `why` opens with it. */
  explanation: z.string().optional(),
  /** The words given as evidence, and whether they really stand in the response, or for a statement in the sources. */
  quote: z.object({ text: z.string(), found: z.boolean() }).optional(),
  /** Set on a grounding statement that claims nothing. It counts in no score. */
  noClaim: z.literal(true).optional(),
  /** Set where the judge said yes, and it is not met only because the quote was not there. */
  overruled: z.literal(true).optional(),
});
/** One requirement of the checklist, with its answer. */
export type Criterion = z.infer<typeof criterionSchema>;

/** Where a criterion's quote has to stand, in a word. */
export function placeOfEvidence({ kind }: Pick<Criterion, 'kind'>): string {
  if (kind === undefined) return 'material';
  return kind === 'statement' ? 'sources' : 'response';
}

export const voteSchema = z.object({
  model: z.string(),
  ...seatSchema.shape,
  /** Counts from 0. */
  sample: z.number(),
  cached: z.boolean(),
  grading: gradingSchema.optional(),
  style: styleSchema.optional(),
  /** The cut that a direct judge's probabilities were held to. */
  cut: z.number().optional(),
  pass: z.boolean().optional(),
  score: z.number().optional(),
  /** In the order of the verdict's own criteria. */
  criteria: z.array(criterionSchema).optional(),
  /** A custom check's structured result. */
  result: z.unknown().optional(),
  /** Set in place of `pass`, `score` and `criteria` when this voter could not answer. */
  error: errorRecordSchema.optional(),
});
/** What one model said on one sample. */
export type Vote = z.infer<typeof voteSchema>;

export const costSchema = z.object({
  /** Requests sent to a model; 0 for a replay. */
  calls: z.number(),
  ms: z.number(),
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  /** The part of `inputTokens` that the backend did not have to read again. */
  cachedInputTokens: z.number().optional(),
});
export type Cost = z.infer<typeof costSchema>;

export const verdictSchema = z.object({
  pass: z.boolean(),
  /** The share of requirements met or of statements supported, whichever is lower, 0 to 100. */
  score: z.number(),
  reasoning: z.string(),
  criteria: z.array(criterionSchema),
  /** Empty when the response was empty, which fails with no call. */
  votes: z.array(voteSchema),
  cost: costSchema,
  /** The model ids that voted, joined by ` + `. */
  judge: z.string(),
  /** 0 to 1. Split votes, quotes that were not found and near misses lower it. It orders the review queue. */
  certainty: z.number(),
  /** What was judged, with the `minScore` that `pass` was held to. */
  input: recordedInputSchema,
  /** A custom check's prompt. Every other prompt can be rebuilt from `input` and `criteria`. */
  prompt: z.string().optional(),
});
/** The judge's answer to one input. */
export type Verdict = z.infer<typeof verdictSchema>;

/** Adds up costs. A token count stays absent unless some provider reported it. */
export function sumCosts(costs: readonly Cost[]): Cost {
  const total: Cost = { calls: 0, ms: 0 };
  for (const cost of costs) {
    for (const [field, amount] of Object.entries(cost) as [keyof Cost, number | undefined][]) {
      if (amount !== undefined) total[field] = (total[field] ?? 0) + amount;
    }
  }
  return total;
}
