import * as z from 'zod';
import { caseChangeSchema, datasetCaseSchema, labelSchema } from './dataset.js';
import {
  type CalibrationView,
  type CaseDetail,
  type ProbesView,
  type ResultDetail,
  type ResultRow,
  calibrationViewSchema,
  caseDetailSchema,
  imagesSchema,
  probesViewSchema,
  resultDetailSchema,
  resultRowSchema,
} from './report.js';

const message = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const key = z.string();
const place = z.int().min(0);

export const viewSchema = z.enum(['results', 'calibration', 'review', 'probes']);
/** A tab of the report. */
export type View = z.infer<typeof viewSchema>;

const runCaseSchema = z.object({ run: key, judge: place, dataset: place, ref: key });
/** A case under one judge of a calibration run. */
export type RunCase = z.infer<typeof runCaseSchema>;

/** Names a case of a run, in `Session.busy` and in `case` messages. */
export function runCaseKey({ run, judge, dataset, ref }: RunCase): string {
  return `${judge} ${dataset} ${ref} ${run}`;
}

const targetSchema = runCaseSchema.partial().required({ ref: true });
/** The case that was on screen. In the report, its run says which file holds it. */
export type CaseTarget = z.infer<typeof targetSchema>;

export const pageMessageSchema = z.discriminatedUnion('type', [
  message('ready', {}),
  // A page can ask for these commands and no other, and chooses none of their arguments.
  message('run', {
    action: z.enum(['setUpProject', 'calibrate', 'harvest', 'reviewLabels', 'exportReport']),
  }),
  message('search', { query: z.string() }),
  message('loadDetail', { key }),
  message('goToResult', { key }),
  message('rejudgeResult', { key, trial: z.boolean() }),
  message('labelResult', { key, expected: labelSchema }),
  /** Without a key, the newest run. */
  message('loadCalibration', { key: key.optional() }),
  message('loadCase', { target: runCaseSchema }),
  message('goToCase', { target: runCaseSchema }),
  message('rejudgeCase', { target: runCaseSchema }),
  message('changeCase', { serial: key, target: targetSchema, change: caseChangeSchema }),
  message('undo', { serial: key }),
  /** The note that is being typed, for the host to save if the page ends first. */
  message('draftNote', { draft: z.object({ target: targetSchema, note: z.string() }).optional() }),
  message('setBlind', { blind: z.boolean() }),
  message('loadImages', { ref: key }),
  message('openText', { line: z.int().min(1).optional() }),
  message('addProbes', { keys: z.array(key) }),
  message('goToProbe', { key }),
]);
/** What a page asks of its host. */
export type PageMessage = z.infer<typeof pageMessageSchema>;

const sessionSchema = message('session', { trusted: z.boolean(), busy: z.array(key) });
/** Whether actions are allowed, and the keys of what is being judged. */
export type Session = Omit<z.infer<typeof sessionSchema>, 'type'>;

export const hostMessageSchema = z.discriminatedUnion('type', [
  sessionSchema,
  /** It is sent again to a page that was hidden, which acts on each `serial` once. */
  message('show', { serial: z.number(), view: viewSchema, key: key.optional() }),
  message('rows', { rows: z.array(resultRowSchema), removed: z.array(key), complete: z.boolean() }),
  /** Why files could not be read. */
  message('problems', { problems: z.array(z.string()) }),
  message('matches', { query: z.string(), keys: z.array(key) }),
  message('detail', { key, detail: resultDetailSchema }),
  message('calibration', {
    runs: z.array(calibrationViewSchema.pick({ key: true, title: true })),
    shown: calibrationViewSchema.optional(),
  }),
  message('case', { key, detail: caseDetailSchema }),
  message('probes', { probes: probesViewSchema.optional() }),
  message('dataset', {
    title: z.string(),
    /** Their images are blanked, and loaded case by case. */
    cases: z.array(datasetCaseSchema),
    /** Why the file, or some of its cases, cannot be read. */
    problems: z.array(z.string()),
    blind: z.boolean(),
  }),
  message('images', { ref: key, images: imagesSchema }),
  /** Answers `changeCase` and `undo`. With `ref`, that case is on disk as was asked. */
  message('settled', { serial: key, ref: key.optional() }),
]);
/** What a host tells its page. */
export type HostMessage = z.infer<typeof hostMessageSchema>;

/** A piece of an exported file, which holds the answers that a host would give. */
export type FileEntry =
  /** Most of every prompt is the same, so each is written as the places of its paragraphs. */
  | { kind: 'result'; row: ResultRow; detail: Omit<ResultDetail, 'prompts'>; prompts: number[][] }
  | { kind: 'paragraphs'; paragraphs: string[] }
  | { kind: 'calibration'; view: CalibrationView }
  | { kind: 'probes'; probes: ProbesView }
  | { kind: 'case'; key: string; detail: CaseDetail };
