import { isSpoken } from '../../records/exchange.js';
import { withoutReasoning } from '../../records/reasoning-tags.js';
import { counted } from '../../engine/score.js';
import { listOf } from '../../records/input.js';
import { type AssertionResult, inputOf, needsNoJudge, type NotRun } from '../../records/result.js';
import { shortModel } from '../../records/model-names.js';
import type { Criterion, Verdict } from '../../records/verdict.js';
import { erroredVoters, isTie, scoresBehind } from '../../records/votes.js';
import { excerpt, scoreText } from '../../records/wording.js';
import type { ResultDraft } from '../../store/results.js';
import { isFromEditor } from '../workspace/editor-results.js';
import { byUrgency, countStates, type Entry, type State, stateOf } from './entry.js';

export const marks: Record<State, string> = { pass: '✓', fail: '✗', error: '⚠', stale: '↻', notRun: '○' };
const notRunWords: Record<NotRun, string> = {
  skipped: 'skipped',
  failed: 'the test failed first',
  unloaded: 'the file did not load',
};
const past = { pass: 'passed', fail: 'failed', error: 'errored' };

/** What a verdict is worded from. */
export type Judged = Pick<
  AssertionResult,
  'outcome' | 'verdict' | 'error' | 'negated' | 'soft' | 'agent' | 'check'
>;

/** Such as `✗ 67 · 2/3 met · 2/3 votes`. */
export function verdictLine(judged: Judged): string {
  const { outcome, verdict, error, negated, soft, check } = judged;
  if (check)
    return `${marks[outcome]} ${outcome === 'pass' ? 'Passed' : `Failed: ${excerpt(check.explanation, 70)}`}`;
  if (!verdict) return `${marks.error} Errored: ${excerpt(error?.message ?? 'no verdict', 70)}`;
  const onScale = (score: number): string => scoreText(score, judged.agent !== undefined);
  const score = onScale(verdict.score);
  const scores = scoresBehind(verdict);
  const agreeing = verdict.votes.filter(({ pass }) => pass === verdict.pass).length;
  return [
    `${marks[outcome]} ${negated ? `.not: judged ${verdict.pass ? 'pass' : 'fail'} at ${score}` : score}`,
    scores ? `median of ${scores.map(onScale).join(', ')}` : metText(verdict),
    ...(verdict.votes.length > 1
      ? [`${agreeing}/${verdict.votes.length} votes${isTie(verdict) ? ', a tie' : ''}`]
      : []),
    ...erroredVotersText([verdict]),
    ...(soft ? ['soft'] : []),
  ].join(' · ');
}

/** Without it, a juror that is down would look like one that disagreed. */
function erroredVotersText(verdicts: readonly Verdict[]): string[] {
  const votes = verdicts.flatMap((verdict) => verdict.votes);
  const panel = [...new Set(votes.map(({ model }) => model))];
  const names = erroredVoters({ votes }).map(({ model }) => shortModel(model, panel));
  return names.length > 0 ? [`${marks.error} ${excerpt(names.join(', '), 70)} errored`] : [];
}

/** Why each juror that gave no vote did not, where the others were enough to decide. */
export function voteErrorsOf({ verdict }: Judged): string[] {
  return (verdict ? erroredVoters(verdict) : []).map(
    ({ model, message }) => `${model} could not vote: ${excerpt(message, 600)}`,
  );
}

function metText({ criteria }: Verdict): string {
  const claims = counted(criteria);
  return claims.length === 0 ? 'no claims' : `${claims.filter(({ met }) => met).length}/${claims.length} met`;
}

export function entryLine({ stale, result }: Entry): string {
  if (result.notRun) return `${marks.notRun} Not run: ${notRunWords[result.notRun]}`;
  if (stale) return `${marks.stale} Stale: edited since it ${past[result.outcome]}`;
  return verdictLine(result) + (isFromEditor(result) ? ' · test not run yet' : '');
}

/** What one assertion's results come to: one verdict, or a loop's `✗ 3/4 passed`. */
export function summaryOf(entries: readonly Entry[]): string {
  const [worst] = byUrgency(entries);
  if (!worst) return '○ Not run yet';
  const { pass, error, stale, notRun } = countStates(entries);
  if (entries.length === 1 || notRun === entries.length) return entryLine(worst);
  if (stale === entries.length) return `${marks.stale} Stale: edited since its ${stale} verdicts`;
  return [
    `${marks[stateOf(worst)]} ${pass}/${entries.length} passed`,
    ...(error > 0 ? [`${error} errored`] : []),
    ...(notRun > 0 ? [`${notRun} not run`] : []),
    ...(stale > 0 ? [`${stale} stale`] : []),
    ...erroredVotersText(entries.flatMap((entry) => (!entry.stale && entry.result.verdict) || [])),
    ...(entries.every(({ result }) => result.negated) ? ['.not'] : []),
    ...(entries.every(({ result }) => result.soft) ? ['soft'] : []),
  ].join(' · ');
}

export function markOf({ met, noClaim }: Criterion): string {
  return noClaim ? '–' : met ? marks.pass : marks.fail;
}

/** The test's title, or else what was asked. */
export function titleOf(result: ResultDraft): string {
  const name =
    result.title.join(' › ') || (result.agent?.name ?? listOf(inputOf(result)?.rubric)[0] ?? result.matcher);
  return excerpt(result.variant && !isFromEditor(result) ? `${name} (${result.variant})` : name);
}

/** The start of what was judged, which tells the results of a loop apart. */
export function responseOf(result: AssertionResult): string {
  const input = inputOf(result);
  const response = input?.botResponse ?? input?.conversation?.findLast(isSpoken)?.content;
  return excerpt(withoutReasoning(response ?? (input?.image ? 'An image' : '')), 160);
}

/** What is wrong with a result, one line for each row of Problems. The evidence is left to the hover beside it. */
export function problemsOf(result: AssertionResult): string[] {
  const { outcome, verdict, error, negated, check, agent, notRun } = result;
  if (outcome === 'pass' || notRun === 'skipped') return [];
  if (check) return [`Failed: ${agent?.name}: ${excerpt(check.explanation, 600)}`];
  const problem = excerpt(error?.message ?? '', 600);
  if (!verdict)
    return [
      error?.code === 'CANCELLED' || needsNoJudge(result)
        ? problem
        : `The judge could not answer: ${problem}`,
    ];
  if (negated) return ['The judge passed this response, and .not expects it to fail.'];
  const unmet = counted(verdict.criteria).filter(({ met }) => !met);
  if (unmet.length === 0) return [`Failed: ${excerpt(verdict.reasoning, 300)}`];
  return unmet.map(({ criterion }) => `Unmet: ${excerpt(criterion, 300)}`);
}
