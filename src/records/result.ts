import * as z from 'zod';
import { errorRecordSchema } from './errors.js';
import { recordedInputSchema } from './input.js';
import { destinationSchema } from './seat.js';
import { verdictSchema } from './verdict.js';

export const outcomeSchema = z.enum(['pass', 'fail', 'error']);
export type Outcome = z.infer<typeof outcomeSchema>;

export const callSiteSchema = z.object({
  /** Relative to the project root, with forward slashes. */
  file: z.string(),
  /** Both count from 1. */
  line: z.number(),
  column: z.number(),
  /** Names the stored copy of the file as it was when the test ran, so that later edits can be followed. */
  snapshot: z.string().optional(),
});
export type CallSite = z.infer<typeof callSiteSchema>;

export const assertionResultSchema = z.object({
  /** The same for every run of this assertion, and the name of its file. */
  id: z.string(),
  /** The test file, relative to the project root, with forward slashes. */
  file: z.string(),
  /** The titles from the outermost group to the test. Empty in a plain script. */
  title: z.array(z.string()),
  /** Tells apart tests with one title, such as those of two Playwright projects. */
  variant: z.string().optional(),
  runner: z.enum(['playwright', 'vitest', 'jest', 'script']),
  /** Shared by the assertions of one execution of the test. */
  run: z.string(),
  /** Which of that execution's assertions this is, from 0. */
  ordinal: z.number(),
  /** The user's stack frames: the matcher call first, then each wrapper's caller. */
  sites: z.array(callSiteSchema),
  /** Such as `toPassRubric` or `judge.safety`. */
  matcher: z.string(),
  negated: z.boolean(),
  soft: z.boolean(),
  /** When the test ran it, in milliseconds since 1970. */
  at: z.number(),
  /** What the assertion did, so a failing verdict under `.not` is a pass. */
  outcome: outcomeSchema,
  /** Holds the material and the threshold. Absent on an error. */
  verdict: verdictSchema.optional(),
  error: errorRecordSchema
    .extend({
      input: recordedInputSchema.optional(),
      /** The judge that the material was meant for, if it is known. */
      judge: z.string().optional(),
      /** Where each hosted or gateway id that it was meant for pointed, which may have been the user's own server. */
      destinations: z.record(z.string(), destinationSchema).optional(),
    })
    .optional(),
  /** Present on agent checks. */
  agent: z
    .object({
      name: z.string(),
      /** The judge was the app's own `LanguageModel`, which only the test can rebuild. */
      appJudge: z.boolean(),
      /** A `t.judge.check`, whose schema and `assert` exist only in the test. */
      custom: z.boolean(),
      context: z.object({ messages: z.string(), tools: z.string() }),
    })
    .optional(),
  /** When it was last re-judged from the editor. */
  rejudgedAt: z.number().optional(),
  previous: z.object({ outcome: outcomeSchema, score: z.number().optional(), at: z.number() }).optional(),
});
/** What one assertion last did. */
export type AssertionResult = z.infer<typeof assertionResultSchema>;

/** The material of a result, whether it was judged or errored. */
export function inputOf(
  result: Pick<AssertionResult, 'verdict' | 'error'>,
): z.infer<typeof recordedInputSchema> | undefined {
  return result.verdict?.input ?? result.error?.input;
}

/** The judge that a result's material went to, or was meant for. */
export function judgeOf({ verdict, error }: AssertionResult): string | undefined {
  return verdict?.judge ?? error?.judge;
}

/** The line of the test file to show for a result: the outermost, but for an agent check that would be its whole eval's. */
export function lineInTest({ file, sites, agent }: AssertionResult): number | undefined {
  return sites.filter((site) => site.file === file).at(agent ? 0 : -1)?.line;
}

/** An assertion's outcome from its verdict. */
export function outcomeOf(verdict: { pass: boolean }, negated: boolean): Outcome {
  return verdict.pass === negated ? 'fail' : 'pass';
}
