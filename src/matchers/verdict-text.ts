import { counted } from '../engine/score.js';
import { plainLine } from '../records/plain-text.js';
import { type Cost, type Criterion, placeOfEvidence, type Verdict, type Vote } from '../records/verdict.js';

/** The top of the scale that scores are shown on: 100 for matchers, 1 for agent checks. */
export type Scale = 100 | 1;

/** A verdict's outcome and score, such as `fail (score 67)`. */
export function headlineOf(verdict: { pass?: boolean; score?: number }, scale: Scale = 100): string {
  const outcome = verdict.pass ? 'pass' : 'fail';
  return verdict.score === undefined ? outcome : `${outcome} (score ${(verdict.score * scale) / 100})`;
}

/** A verdict as lines of text, from `Received:` to `Judge:`. It is safe to print to a terminal. */
export function verdictText(verdict: Verdict, scale: Scale = 100): string {
  const { criteria, votes } = verdict;
  const claims = counted(criteria);
  const unmet = claims.filter(({ met }) => !met).map(({ criterion }) => plainLine(criterion));
  return [
    `Received: ${headlineOf(verdict, scale)}`,
    ...(unmet.length > 0
      ? [`Unmet: ${unmet.reduce((list, next) => `${list.replace(/\.$/, '')}; ${next}`)}`]
      : []),
    ...(claims.length === 0 ? [plainLine(verdict.reasoning)] : []),
    ...criteria.flatMap((criterion, index) => [
      ...criterionLines(criterion),
      ...(votes.length > 1 ? [`      ${answersLine(votes, index)}`] : []),
    ]),
    ...(votes.length > 1 ? voteLines(verdict, scale) : []),
    votes.length === 0
      ? 'Judge: not called'
      : `Judge: ${plainLine(verdict.judge)}, ${costText(verdict.cost)}`,
  ].join('\n');
}

function markOf({ met, noClaim }: Criterion): string {
  if (noClaim) return '–';
  return met ? '✓' : '✗';
}

function criterionLines(criterion: Criterion): string[] {
  const { quote } = criterion;
  const why = plainLine(criterion.why);
  const lines = [`  ${markOf(criterion)} ${plainLine(criterion.criterion)}${why && ` — ${why}`}`];
  if (!quote) return lines;
  const quoted = `“${plainLine(quote.text)}”`;
  if (!quote.found)
    return [...lines, `      ${quoted} (quote not found in the ${placeOfEvidence(criterion)})`];
  return why.includes(plainLine(quote.text)) ? lines : [...lines, `      ${quoted}`];
}

function answersLine(votes: Vote[], index: number): string {
  return votes
    .map((vote) => {
      const answer = vote.criteria?.[index];
      return `${answer ? markOf(answer) : '?'} ${voterName(vote, votes)}`;
    })
    .join('  ');
}

function voterName({ model, sample }: Vote, votes: Vote[]): string {
  return plainLine(votes.some((vote) => vote.sample > 0) ? `${model} #${sample + 1}` : model);
}

function voteLines({ votes, pass }: Verdict, scale: Scale): string[] {
  const agreed = votes.filter((vote) => vote.pass === pass).length;
  const tie = !pass && votes.filter((vote) => vote.pass).length * 2 === votes.length ? ' (a tie fails)' : '';
  return [
    `Votes: ${agreed}/${votes.length} agreed on ${pass ? 'pass' : 'fail'}${tie}`,
    ...votes.map((vote) => {
      const said = vote.error
        ? `could not answer — ${plainLine(vote.error.message)}`
        : headlineOf(vote, scale);
      return `  ${voterName(vote, votes)}: ${said}`;
    }),
  ];
}

function costText({ calls, ms, inputTokens, outputTokens }: Cost): string {
  if (calls === 0) return 'replayed with no call';
  return [
    calls === 1 ? '1 call' : `${calls} calls`,
    `${(ms / 1000).toFixed(1)} s`,
    ...(inputTokens === undefined ? [] : [`${inputTokens.toLocaleString('en')} tokens in`]),
    ...(outputTokens === undefined ? [] : [`${outputTokens.toLocaleString('en')} out`]),
  ].join(', ');
}
