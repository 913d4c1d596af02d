import * as z from 'zod';
import { gradingSchema, recordedInputSchema, styleSchema } from './input.js';
import { modelFactsSchema } from './provider.js';
import { seatSchema } from './seat.js';
import { checkKindSchema } from './verdict.js';

export const originSchema = z.enum(['test', 'calibration', 'probe', 'trial']);
/** Who asked for a vote. Only what tests judged is harvested. */
export type Origin = z.infer<typeof originSchema>;

export const checkSchema = z.object({ kind: checkKindSchema, text: z.string() });
/** One item of a checklist, before it is answered. */
export type Check = z.infer<typeof checkSchema>;

export const answerSchema = z.union([
  z.object({
    met: z.boolean(),
    why: z.string(),
    quote: z.string(),
    noClaim: z.literal(true).optional(),
    overruled: z.literal(true).optional(),
  }),
  z.object({ probability: z.number().min(0).max(1) }),
]);
/** What a model said of one check. A probability is kept as it came, so that a new cut costs no call. */
export type Answer = z.infer<typeof answerSchema>;

const ballot = {
  /** The judge's name or model id, as it was written. */
  model: z.string(),
  ...seatSchema.shape,
  /** A named judge's cut, for when the config file no longer has that judge. */
  cut: z.number().optional(),
  /** Tells apart the set-ups and settings that one name has stood for. */
  variant: z.string().optional(),
  sample: z.number(),
  build: z.string().optional(),
  origin: originSchema,
  at: z.number(),
  input: recordedInputSchema,
};

export const cacheEntrySchema = z.discriminatedUnion('kind', [
  z
    .object({
      kind: z.literal('vote'),
      ...ballot,
      grading: gradingSchema,
      style: styleSchema.optional(),
      checklist: z.array(checkSchema).min(1),
      answers: z.array(answerSchema),
    })
    .refine((vote) => vote.answers.length === vote.checklist.length),
  z.object({ kind: z.literal('custom'), ...ballot, result: z.unknown() }),
  z.object({ kind: z.literal('explanation'), text: z.string(), build: ballot.build, at: ballot.at }),
  z.object({ kind: z.literal('split'), rubric: z.string(), requirements: z.array(z.string()).min(1) }),
  // The next two let a replay decide, with no server, which model a live run chose and how it graded it.
  z.object({ kind: z.literal('facts'), model: z.string(), facts: modelFactsSchema }),
  z.object({ kind: z.literal('choice'), model: z.string() }),
]);
export type CacheEntry = z.infer<typeof cacheEntrySchema>;
export type EntryOf<Kind extends CacheEntry['kind']> = Extract<CacheEntry, { kind: Kind }>;
