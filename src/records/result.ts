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

export const runnerSchema = z.enum(['playwright', 'vitest', 'jest', 'script']);

/** The test was skipped, or it or a hook failed before the assertion, or its file did not load. */
export const notRunSchema = z.enum(['skipped', 'failed', 'unloaded']);
export type NotRun = z.infer<typeof notRunSchema>;

/** The `variant` and `run` of an assertion that was judged in the editor before its test ever ran. */
export const editorRun = 'editor';

export const assertionResultSchema = z.object({
  /** The same for every run of this assertion, and the name of its file. */
  id: z.string(),
  /** The test file, relative to the project root, with forward slashes. */
  file: z.string(),
  /** The titles from the outermost group to the test. Empty in a plain script. */
  title: z.array(z.string()),
  /** Tells apart tests with one title, such as those of two Playwright projects. */
  variant: z.string().optional(),
  runner: runnerSchema,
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
  /** Holds the material and the threshold. Absent on an error, and on a `check`. */
  verdict: verdictSchema.optional(),
  /** Present on an agent check that needs no judge, such as `calledTool`. A pass has nothing to explain. */
  check: z.object({ explanation: z.string() }).optional(),
  /**
   * Why the test's last run did not get to it. This is worked out on reading, and never stored. The outcome is
   * then `error`, there is no verdict or material, and `previous` has what it last did.
   */
  notRun: notRunSchema.optional(),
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
      /** Only the test can make it: a `t.judge.check` with its schema and `assert`, or a check with no judge. */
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

/** Whether a result is that of a deterministic agent check, even if it errored or was not run. */
export function needsNoJudge({ agent, matcher }: AssertionResult): boolean {
  return agent !== undefined && !matcher.startsWith('judge.');
}

/** The judge that a result's material went to, or was meant for. */
export function judgeOf({ verdict, error }: AssertionResult): string | undefined {
  return verdict?.judge ?? error?.judge;
}

/** The line of the test file to show for a result: the outermost, but for an agent check that would be its whole eval's. */
export function lineInTest({ file, sites, agent }: AssertionResult): number | undefined {
  return sites.filter((site) => site.file === file).at(agent ? 0 : -1)?.line;
}

/** A result as the `previous` of the one that takes its place. */
export function asPrevious({
  outcome,
  verdict,
  at,
  rejudgedAt,
}: AssertionResult): AssertionResult['previous'] {
  return { outcome, score: verdict?.score, at: rejudgedAt ?? at };
}

/** An assertion's outcome from its verdict. */
export function outcomeOf(verdict: { pass: boolean }, negated: boolean): Outcome {
  return verdict.pass === negated ? 'fail' : 'pass';
}
