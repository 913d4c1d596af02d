import * as z from 'zod';
import { recordedInputSchema } from './input.js';

/** Where a project keeps its labelled cases unless it names another file. */
export const defaultDatasetFile = 'tests/ai-judge/calibration.json';
/** Where `init` writes the starter cases, apart from anything that the user labels. */
export const starterDatasetFile = 'tests/ai-judge/starter.json';

export const labelSchema = z.enum(['pass', 'fail']);
/** The verdict that a person gives. */
export type Label = z.infer<typeof labelSchema>;

const spanSchema = z.object({ offset: z.number(), length: z.number() });
/** A stretch of a dataset's text. A byte-order mark is not part of the text. */
export type Span = z.infer<typeof spanSchema>;

/** Replaces a span. The edits of one list never overlap, and all refer to the text before any of them. */
export interface TextEdit extends Span {
  content: string;
}

export const datasetCaseSchema = z.object({
  /** Its place in the file, from 0. */
  index: z.number(),
  /** As written. A harvest makes it from the material and the threshold. It need not be unique. */
  id: z.string().optional(),
  /** Names the case for a change to it. */
  ref: z.string(),
  /** As written, or `case 3` where the file gives none. Names need not be unique. */
  name: z.string(),
  /** Stands for the material, whatever the case's name, place, label or threshold. */
  key: z.string(),
  /** Names no judge. Its images are as written: data URIs, or paths relative to the file. */
  input: recordedInputSchema,
  expected: labelSchema,
  /** Whether `expected` is a label and no mere draft. Only then does the case count in any figure. */
  reviewed: z.boolean(),
  /** A model gave the label, and no person has confirmed it. */
  modelLabelled: z.boolean(),
  /** A label per rubric item, or `null` where the item has none. */
  requirements: z.array(z.boolean().nullable()).optional(),
  tags: z.array(z.string()),
  note: z.string().optional(),
  /** On a harvested case: the verdict, the reasons, how certain it was (0 to 1), and the test it came from. */
  judgeSaid: labelSchema.optional(),
  judgeReasoning: z.string().optional(),
  certainty: z.number().optional(),
  source: z.string().optional(),
  /** Where the case starts, from 1. */
  line: z.number(),
  span: spanSchema,
  /** The value of `expected`. */
  labelSpan: spanSchema,
});
/** One labelled example, as read from its file. */
export type DatasetCase = z.infer<typeof datasetCaseSchema>;

export const datasetSchema = z.object({
  /** An absolute path. */
  file: z.string(),
  cases: z.array(datasetCaseSchema),
  /** Sentences about whatever in the file was read but is not used. */
  notices: z.array(z.string()),
});
/** A file of labelled examples. */
export type Dataset = z.infer<typeof datasetSchema>;

/** A case as it is written into a file. */
export type CaseDraft = Pick<DatasetCase, 'name' | 'expected' | 'input'> &
  Partial<
    Pick<
      DatasetCase,
      | 'id'
      | 'reviewed'
      | 'requirements'
      | 'tags'
      | 'note'
      | 'judgeSaid'
      | 'judgeReasoning'
      | 'certainty'
      | 'source'
    >
  >;

export const caseChangeSchema = z.object({
  /** Also confirms the case. */
  expected: labelSchema.optional(),
  /** An empty note removes it. */
  note: z.string().optional(),
  /** One rubric item, so that quick changes to several do not overwrite one another. */
  requirement: z.object({ item: z.int().min(0), met: z.boolean().nullable() }).optional(),
});
/** What a person says of a case. Whatever is left out stays as it is. */
export type CaseChange = z.infer<typeof caseChangeSchema>;

/** Whether a person stands behind the case's label. */
export function isByPerson({
  reviewed,
  modelLabelled,
}: Pick<DatasetCase, 'reviewed' | 'modelLabelled'>): boolean {
  return reviewed && !modelLabelled;
}

/** A verdict as a label. */
export function labelOf({ pass }: { pass: boolean }): Label {
  return pass ? 'pass' : 'fail';
}
