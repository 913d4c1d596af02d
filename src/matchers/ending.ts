import { checkInput } from '../engine/input/check-input.js';
import { assertSureFail } from '../engine/tally.js';
import type { Project } from '../project/project.js';
import { destinationsByPrefix } from '../providers/destination.js';
import { toErrorRecord } from '../records/errors.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { type AssertionResult, outcomeOf } from '../records/result.js';
import type { Verdict } from '../records/verdict.js';

/** How an assertion ended. It names all three fields, so that it leaves nothing of an ending that it is spread over. */
export type Ending = Pick<AssertionResult, 'outcome' | 'verdict' | 'error'>;

/** What a verdict makes of its assertion, in a test and in the editor alike. Under `.not`, an unsure fail is an error. */
export function verdictEnding(project: Project, verdict: Verdict, negated: boolean): Ending {
  try {
    if (negated) assertSureFail(verdict);
  } catch (error) {
    return errorEnding(project, error, verdict.input);
  }
  return { outcome: outcomeOf(verdict, negated), verdict, error: undefined };
}

/** `given` is the judge input. It is kept if it is valid, so that the editor can judge it again. */
export function errorEnding({ root, settings }: Project, error: unknown, given?: unknown): Ending {
  const input = validInput(given, root);
  const judge = settings('JUDGE_MODEL')?.value;
  const destinations = destinationsByPrefix(settings, listOf(input?.jury ?? input?.model ?? judge));
  const meant = { input, judge, destinations };
  return { outcome: 'error', verdict: undefined, error: { ...toErrorRecord(error), ...meant } };
}

function validInput(given: unknown, root: string): RecordedInput | undefined {
  try {
    return checkInput(given, root);
  } catch {
    return undefined;
  }
}
