import { listOf } from '../records/input.js';
import type { ResultRow } from '../records/report.js';
import { type AssertionResult, inputOf, lineInTest } from '../records/result.js';
import { erroredVoters } from '../records/votes.js';
import { excerpt } from '../records/wording.js';

/** Where a result is shown, which the result itself cannot know. */
export interface RowPlace {
  key: string;
  /** The project's folder with a trailing slash, where a report holds several projects; otherwise empty. */
  folder: string;
  stale: boolean;
  /** Where the assertion has moved to since it ran. */
  line?: number;
}

/** A result as a row of the list. */
export function rowOf(result: AssertionResult, { key, folder, stale, line }: RowPlace): ResultRow {
  const { file, verdict, previous, outcome } = result;
  const recorded = lineInTest(result);
  const votes = verdict?.votes ?? [];
  const title = result.title.at(-1) ?? result.agent?.name ?? result.matcher;
  return {
    key,
    file: folder + file,
    line: recorded === undefined ? 0 : (line ?? recorded),
    ordinal: result.ordinal,
    title: excerpt(result.variant === undefined ? title : `${title} [${result.variant}]`),
    summary: excerpt(summaryOf(result)),
    outcome,
    notRun: result.notRun !== undefined,
    score: verdict?.score,
    agent: result.agent !== undefined,
    soft: result.soft,
    negated: result.negated,
    split: votes.some((vote) => !vote.error && vote.pass !== verdict?.pass),
    misquoted: verdict?.criteria.some(({ quote }) => quote?.found === false) ?? false,
    changed:
      !result.notRun &&
      previous !== undefined &&
      (previous.outcome !== outcome || previous.score !== verdict?.score),
    stale,
  };
}

function summaryOf(result: AssertionResult): string {
  if (result.error) return result.error.message;
  if (result.check?.explanation) return `${result.agent?.name}: ${result.check.explanation}`;
  const [silent] = result.verdict ? erroredVoters(result.verdict) : [];
  if (silent) return `${silent.model} could not vote: ${silent.message}`;
  const criteria = result.verdict?.criteria ?? [];
  const telling = criteria.find(({ met }) => !met) ?? criteria[0];
  return result.agent?.name ?? telling?.criterion ?? listOf(inputOf(result)?.rubric)[0] ?? '';
}
