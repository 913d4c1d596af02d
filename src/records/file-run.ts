import * as z from 'zod';
import { runnerSchema } from './result.js';

const declaredTestSchema = z.object({
  /** Empty for a plain script, which counts as one test. */
  title: z.array(z.string()),
  /** `#2` on the second test of a file to have its title. */
  namesake: z.string().optional(),
  /** Absent if a filter left the test out. One that a broken hook kept from starting has `failed`. */
  ending: z.enum(['passed', 'failed', 'skipped']).optional(),
});
export type DeclaredTest = z.infer<typeof declaredTestSchema>;
export type TestEnding = NonNullable<DeclaredTest['ending']>;

export const fileRunSchema = z.object({
  /** The test file, relative to the project root, with forward slashes. */
  file: z.string(),
  runner: runnerSchema,
  /** The id of the runner's own process, which the records of one run share. */
  process: z.number(),
  /** When the file began, in milliseconds since 1970. None of the results that it gave is earlier. */
  at: z.number(),
  /** What Git had checked out. */
  commit: z.string().optional(),
  /**
   * The runner's project, which is empty if it has no name. Each of Playwright's repeats counts as one. Absent if
   * the file was only loaded, perhaps in part: the record then tells every project what is skipped, and no more.
   */
  project: z.string().optional(),
  /** Every project of the runner's config, where it tells. They all have the same `tests`. */
  projects: z.array(z.string()).optional(),
  /** Every test that the file declares, whether or not it ran. Absent if the file did not load. */
  tests: z.array(declaredTestSchema).optional(),
});
/** What became of one test file in one run of one project. */
export type FileRun = z.infer<typeof fileRunSchema>;

/** What a test is known by within its file. */
export function nameKey({ title, namesake }: DeclaredTest): string {
  return JSON.stringify([title, namesake]);
}

/** Whether a name pattern, `.only`, a line number or a shard left out some of the file's tests. */
export function isFiltered({ tests = [] }: FileRun): boolean {
  return tests.some(({ ending }) => ending === undefined);
}
