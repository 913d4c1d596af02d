import * as z from 'zod';
import { labelSchema } from './dataset.js';
import { errorRecordSchema } from './errors.js';
import { gradingSchema } from './input.js';
import { outcomeSchema } from './result.js';
import { costSchema, verdictSchema } from './verdict.js';

const share = z.number().min(0).max(1);

export const judgeSpecSchema = z.strictObject({
  model: z.string().optional(),
  jury: z.array(z.string()).optional(),
  samples: z.number().optional(),
  grading: gradingSchema.optional(),
});
/** A judge to measure. With neither `model` nor `jury`, it is the one that the project's tests would get. */
export type JudgeSpec = z.infer<typeof judgeSpecSchema>;

export const gatesSchema = z.strictObject({
  minAccuracy: share.optional(),
  minKappa: z.number().min(-1).max(1).optional(),
  maxFalsePass: z.int().min(0).optional(),
  maxFalsePassRate: share.optional(),
});
/** What every judge must reach. Shares are 0 to 1. */
export type Gates = z.infer<typeof gatesSchema>;

export const scopeSchema = z.object({
  /** Only the first so many reviewed cases. */
  limit: z.int().min(1).optional(),
  /** Only one of `total` even parts. `index` counts from 1. */
  shard: z
    .object({ index: z.int().min(1), total: z.int().min(1) })
    .refine(({ index, total }) => index <= total, 'index is above total')
    .optional(),
});
/** Which of the reviewed cases a run covers. */
export type Scope = z.infer<typeof scopeSchema>;

const caseVerdictSchema = verdictSchema.omit({ input: true });
/** A verdict without its material, which the dataset holds. */
export type CaseVerdict = z.infer<typeof caseVerdictSchema>;

const caseAnswerSchema = z.object({
  key: z.string(),
  verdict: caseVerdictSchema.optional(),
  error: errorRecordSchema.optional(),
  /** What the run before said of this material. */
  before: labelSchema.optional(),
});
/** What a judge made of one material. */
export type CaseAnswer = z.infer<typeof caseAnswerSchema>;

const judgeFacts = {
  /** In words, such as `local/qwen3.5:4b ×3`. */
  judge: z.string(),
  spec: judgeSpecSchema,
  /** What this run spent. `ms` is time on the clock. */
  cost: costSchema,
  /** The run and the judge that `before` refers to. */
  previous: z.object({ at: z.number(), judge: z.string() }).optional(),
};

const judgeRunSchema = z.object({ ...judgeFacts, answers: z.array(caseAnswerSchema) });
export type JudgeRun = z.infer<typeof judgeRunSchema>;

export const calibrationRunSchema = z.object({
  at: z.number(),
  /** Relative to the project root, with forward slashes. */
  datasets: z.array(z.string()),
  scope: scopeSchema,
  gates: gatesSchema,
  judges: z.array(judgeRunSchema),
});
/** What the judges said. It holds no label, so its figures can be worked out again after a flip. */
export type CalibrationRun = z.infer<typeof calibrationRunSchema>;

const agreementSchema = z.object({
  judged: z.number(),
  truePass: z.number(),
  trueFail: z.number(),
  /** The judge passed what a person failed. */
  falsePass: z.number(),
  falseFail: z.number(),
  accuracy: z.number().nullable(),
  /** Wilson, 95%. */
  accuracyInterval: z.tuple([z.number(), z.number()]).nullable(),
  /** Undefined unless the labels hold both passes and fails. */
  kappa: z.number().nullable(),
  /** Of the cases that people failed. */
  falsePassRate: z.number().nullable(),
  /** Clopper-Pearson, one-sided 95%. */
  falsePassRateUpper: z.number().nullable(),
});
/** How verdicts compare with labels. Shares are 0 to 1, and a figure that is undefined is `null`. */
export type Agreement = z.infer<typeof agreementSchema>;

const caseResultSchema = caseAnswerSchema.extend({
  name: z.string(),
  /** Which of the report's `datasets` holds the case, and its `ref`, `index` and `line` there. */
  dataset: z.number(),
  ref: z.string(),
  index: z.number(),
  line: z.number(),
  expected: labelSchema,
  actual: outcomeSchema,
  score: z.number().nullable(),
  /** On a false pass, which of `verdict.criteria` let it through: those labelled unmet, or else the likeliest. */
  letThrough: z.array(z.number()).optional(),
});
/** One case's label beside one judge's verdict. */
export type CaseResult = z.infer<typeof caseResultSchema>;

const groupSchema = agreementSchema.extend({ name: z.string() });
/** The agreement on one tag or one requirement. */
export type GroupAgreement = z.infer<typeof groupSchema>;

const cutAdviceSchema = z.object({
  current: z.number(),
  suggested: z.number(),
  /** Each case held to a cut that was chosen without it. */
  crossValidated: agreementSchema,
  /** Whether that beats the current cut. */
  improves: z.boolean(),
  configLine: z.string(),
});
/** The cut that best fits the labels, for a direct judge. */
export type CutAdvice = z.infer<typeof cutAdviceSchema>;

const gateResultSchema = z.object({
  gate: gatesSchema.keyof(),
  limit: z.number(),
  value: z.number().nullable(),
  met: z.boolean(),
  summary: z.string(),
});
export type GateResult = z.infer<typeof gateResultSchema>;

const judgeReportSchema = agreementSchema.extend({
  ...judgeFacts,
  errors: z.number(),
  /** Cases that were added, edited or reviewed after the run. They have no result. */
  pending: z.number(),
  /** How many more failed cases, all caught, would bring `falsePassRateUpper` under 5%. */
  moreFailsNeeded: z.number(),
  chance: z.object({ p: z.number().nullable(), beaten: z.boolean(), summary: z.string() }),
  tags: z.array(groupSchema),
  /** Over all labelled requirements, and then each wording apart, worst first. */
  requirements: z.object({ overall: agreementSchema, each: z.array(groupSchema) }).optional(),
  /** What holding every case to one `minScore` would give, in rising order. */
  thresholds: z.array(agreementSchema.extend({ minScore: z.number() })),
  cut: cutAdviceSchema.optional(),
  gates: z.array(gateResultSchema),
  /** In the datasets' order. */
  results: z.array(caseResultSchema),
});
/** Every figure of one judge. */
export type JudgeReport = z.infer<typeof judgeReportSchema>;

const comparisonSchema = z.object({
  judges: z.tuple([z.string(), z.string()]),
  /** For each of the two, on how many cases it alone was right. */
  wins: z.tuple([z.number(), z.number()]),
  /** McNemar's mid-p. */
  p: z.number(),
  /** Allows for the number of pairs compared. */
  real: z.boolean(),
  summary: z.string(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

const juryEstimateSchema = agreementSchema.extend({ judges: z.array(z.string()) });
/** What a jury of judges that were run apart would give. */
export type JuryEstimate = z.infer<typeof juryEstimateSchema>;

export const calibrationReportSchema = calibrationRunSchema.omit({ gates: true, judges: true }).extend({
  /** The reviewed cases within `scope`. */
  cases: z.number(),
  /** How many of those a model labelled. */
  modelLabelled: z.number(),
  unreviewed: z.number(),
  /** `unmeasured`: there is no reviewed case, or some judge did not answer them all. */
  status: z.enum(['met', 'failed', 'unmeasured']),
  /** The status in a sentence. */
  summary: z.string(),
  /** What to know before trusting the figures. */
  notices: z.array(z.string()),
  reports: z.array(judgeReportSchema),
  comparisons: z.array(comparisonSchema),
  juries: z.array(juryEstimateSchema),
});
/** A run's verdicts held against the datasets' labels. */
export type CalibrationReport = z.infer<typeof calibrationReportSchema>;

/** How far a run has come. `done` and `total` count over all its judges. */
export interface CalibrationProgress {
  judge: string;
  done: number;
  total: number;
  errors: number;
}
