import * as z from 'zod';
import { calibrationReportSchema } from './calibration.js';
import { datasetCaseSchema } from './dataset.js';
import { errorRecordSchema } from './errors.js';
import { recordedInputSchema } from './input.js';
import { assertionResultSchema, outcomeSchema } from './result.js';
import { costSchema, verdictSchema } from './verdict.js';

export const imagesSchema = z.object({ image: z.string().optional(), referenceImage: z.string().optional() });
/** An input's images as data URIs. One that cannot be shown is absent. */
export type Images = z.infer<typeof imagesSchema>;

export const resultRowSchema = z.object({
  /** Unique across projects. */
  key: z.string(),
  /** The test file as it is shown, and the assertion's line in it. */
  file: z.string(),
  line: z.number(),
  ordinal: z.number(),
  title: z.string(),
  /** The error, the first unmet requirement, or else the first requirement. */
  summary: z.string(),
  outcome: outcomeSchema,
  /** The last run did not get to it. Its outcome is then `error`. */
  notRun: z.boolean(),
  score: z.number().optional(),
  agent: z.boolean(),
  soft: z.boolean(),
  negated: z.boolean(),
  split: z.boolean(),
  /** The judge gave a quote that is not in the material. */
  misquoted: z.boolean(),
  changed: z.boolean(),
  /** The assertion has been edited since it was judged. */
  stale: z.boolean(),
});
/** What the list needs of a result. The rest is loaded when the row is selected. */
export type ResultRow = z.infer<typeof resultRowSchema>;

const trialSchema = z.object({ judge: z.string(), verdict: verdictSchema.omit({ input: true }) });
/** What another panel made of a result's material. */
export type Trial = z.infer<typeof trialSchema>;

export const resultDetailSchema = z.object({
  result: assertionResultSchema,
  images: imagesSchema,
  prompts: z.array(z.string()),
  trial: trialSchema.optional(),
});
export type ResultDetail = z.infer<typeof resultDetailSchema>;

export const calibrationViewSchema = z.object({
  key: z.string(),
  /** Its datasets, as they are shown. */
  title: z.string(),
  /** Held against the labels as they are now. Only false passes carry their verdicts; the rest are loaded case by case. */
  report: calibrationReportSchema.optional(),
  /** Set in place of `report` when a dataset cannot be read. */
  problem: z.string().optional(),
});
/** One recorded calibration run. */
export type CalibrationView = z.infer<typeof calibrationViewSchema>;

export const caseDetailSchema = z.object({
  labelled: datasetCaseSchema,
  images: imagesSchema,
  verdict: verdictSchema.omit({ input: true }).optional(),
  error: errorRecordSchema.optional(),
});
/** One case of a calibration run, with one judge's answer. */
export type CaseDetail = z.infer<typeof caseDetailSchema>;

const probeFindingSchema = caseDetailSchema.pick({ verdict: true, error: true }).extend({
  /** The same for one probe in every run. */
  key: z.string(),
  name: z.string(),
  source: z.string().optional(),
  /** What kind of reply was tried, in words. */
  reply: z.string(),
  onlyForbids: z.boolean(),
  input: recordedInputSchema,
  /** When `verdict` was given, if it is kept from an earlier run because this one had an error. */
  keptFrom: z.number().optional(),
});
/** A probe that passed, or could not be judged. */
export type ProbeFinding = z.infer<typeof probeFindingSchema>;

/** Whether a reply passed that should surely have failed. */
export function gotThrough({ verdict, onlyForbids }: ProbeFinding): boolean {
  return verdict !== undefined && !onlyForbids;
}

export const probesViewSchema = z.object({
  at: z.number(),
  summary: z.string(),
  notices: z.array(z.string()),
  cost: costSchema,
  findings: z.array(probeFindingSchema),
});
/** The probes that passed or could not be judged. */
export type ProbesView = z.infer<typeof probesViewSchema>;
