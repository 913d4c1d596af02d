import { verdictsOf } from '../engine/cached-verdicts.js';
import { checkInput } from '../engine/input/check-input.js';
import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import { exchangeOf } from '../records/exchange.js';
import type { RecordedInput } from '../records/input.js';
import { type AssertionResult, inputOf, lineInTest } from '../records/result.js';
import type { Verdict } from '../records/verdict.js';
import { cacheEntries } from '../store/cache.js';
import { readAllResults } from '../store/results.js';
import { type EarlierJudge, earlierJudges } from './leaving.js';
import { materialKey } from './material-key.js';
import { excerpt } from '../records/wording.js';

/** A verdict that a test or an agent eval was given. */
export interface RecordedVerdict {
  key: string;
  name: string;
  verdict: Verdict;
  /** Absent when only the cache remembers it, as after a CI run or once the response has changed. */
  result?: AssertionResult;
}

/** The key of stored material, unless it can no longer be judged because its image has been deleted. */
export function storedKey(root: string, input: RecordedInput): string | undefined {
  try {
    return materialKey(checkInput(input, root));
  } catch (error) {
    if (error instanceof JudgeError) return undefined;
    throw error;
  }
}

/** Where an assertion stands, as `file:line`. */
export function placeOf(result: AssertionResult): string {
  const line = lineInTest(result);
  return line === undefined ? result.file : `${result.file}:${line}`;
}

/**
 * What tests judged: their results, then the cache's verdicts on material that has no result, newest first.
 * Left out are custom agent checks, which only their test can judge, and empty responses, which no judge saw.
 */
export async function recordedVerdicts(project: Project): Promise<RecordedVerdict[]> {
  const { root } = project;
  const keyed = (verdict: Verdict | undefined, result?: AssertionResult): RecordedVerdict[] => {
    const key = verdict?.votes.length && !result?.agent?.custom && storedKey(root, verdict.input);
    return key ? [{ key, name: nameOf(verdict.input, result), verdict, result }] : [];
  };
  const { today, stored } = readAllResults(root);
  const fromResults = today.flatMap((result) => keyed(result.verdict, result));
  // The cache must not bring back what a deleted or skipped test judged.
  const shown = new Set(today);
  const retired = stored.flatMap((result) => (shown.has(result) ? [] : keyed(result.verdict, result)));
  const known = new Set([...fromResults, ...retired].map(({ key }) => key));
  const cached = verdictsOf(cacheEntries(root), await project.policy()).sort((a, b) => b.at - a.at);
  const fromCache = cached
    .flatMap(({ verdict }) => keyed(verdict))
    .filter(({ key }) => !known.has(key) && known.add(key));
  return [...fromResults, ...fromCache];
}

/** What an assertion asked, whether or not it got a verdict. */
export interface RecordedQuestion {
  name: string;
  input: RecordedInput;
  earlier: EarlierJudge[];
  result?: AssertionResult;
}

/** What the tests last asked, and how many of their assertions ended with nothing on record. */
export async function recordedQuestions(
  project: Project,
): Promise<{ questions: RecordedQuestion[]; lost: number }> {
  const { today, stored } = readAllResults(project.root);
  const results = today.filter(({ agent, notRun }) => !agent?.custom && notRun !== 'skipped');
  const questions = results.flatMap((result): RecordedQuestion[] => {
    const input = inputOf(result);
    return input && storedKey(project.root, input)
      ? [{ name: nameOf(input, result), input, earlier: earlierJudges(result), result }]
      : [];
  });
  const isAllRetired = results.length === 0 && stored.length > 0;
  if (questions.length > 0 || isAllRetired) return { questions, lost: results.length - questions.length };
  // The cache also remembers rubrics that have since been rewritten, so it serves only where there are no results.
  const cached = await recordedVerdicts(project);
  return {
    questions: cached.map(({ name, verdict }) => ({ name, input: verdict.input, earlier: verdict.votes })),
    lost: 0,
  };
}

function nameOf(input: RecordedInput, result: AssertionResult | undefined): string {
  if (result?.title.length)
    return result.title.join(' › ') + (result.ordinal > 0 ? ` #${result.ordinal + 1}` : '');
  const { earlier, response } = exchangeOf(input);
  return (
    excerpt(earlier.findLast(({ role }) => role === 'user')?.content ?? response?.content ?? '', 60) ||
    'image'
  );
}
