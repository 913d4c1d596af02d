import { JudgeError } from '../records/errors.js';
import type { RecordedInput } from '../records/input.js';
import type { Cost, Criterion, Verdict, Vote } from '../records/verdict.js';
import { certaintyOf } from './certainty.js';
import { withKinds } from './checklist/stored-kinds.js';
import { counted, roundScore, scoreOf } from './score.js';

type AnsweredVote = Vote & Required<Pick<Vote, 'criteria' | 'score' | 'pass'>>;

/**
 * Holds each vote to `input.minScore`, and passes on a strict majority of the whole panel.
 * It throws if the votes that errored could have changed the outcome.
 */
export function tally(input: RecordedInput, cast: readonly Vote[], cost: Cost): Verdict {
  const votes = cast
    .map((vote) => (vote.criteria ? { ...vote, ...scoreOf(vote.criteria, input.minScore) } : vote))
    .sort((a, b) => (a.model === b.model ? a.sample - b.sample : a.model < b.model ? -1 : 1));
  const answered = votes
    .filter((vote): vote is AnsweredVote => vote.criteria !== undefined)
    .sort((a, b) => a.score - b.score);
  const passes = answered.filter((vote) => vote.pass).length;
  const errors = votes.length - answered.length;
  const pass = passes * 2 > votes.length;
  if (!pass && (passes + errors) * 2 > votes.length) throw undecided(votes, passes, errors);

  // Merging the checklists could show every requirement met under a fail, so one typical voter's is shown.
  const shown = middleOf(answered.filter((vote) => vote.pass === pass))[0];
  const [lower, upper] = middleOf(answered);
  return {
    pass,
    score: roundScore((lower.score + upper.score) / 2),
    reasoning: reasoningOf(shown.criteria),
    criteria: shown.criteria,
    votes,
    cost,
    judge: [...new Set(votes.map((vote) => vote.model))].join(' + '),
    certainty: certaintyOf(votes, shown, input.minScore),
    input,
  };
}

/** A finished verdict held to another threshold, with no call. Without one, every requirement must be met. */
export function holdTo(verdict: Verdict, minScore: number | undefined): Verdict {
  const input = { ...verdict.input, minScore };
  if (verdict.votes.length === 0) return { ...verdict, input };
  // Without their kinds, supported statements would outweigh an unmet requirement.
  const votes = verdict.votes.map((vote) =>
    vote.criteria && input.context !== undefined
      ? { ...vote, criteria: withKinds(vote.criteria, input) }
      : vote,
  );
  return { ...verdict, ...tally(input, votes, verdict.cost) };
}

/** An overruled yes is no proof of a no. So where a fail is what a test wants, one that hangs on such answers is an error. */
export function assertSureFail({ pass, votes, input }: Verdict): void {
  const mayPass = votes.filter(
    ({ criteria }) =>
      !criteria ||
      scoreOf(
        criteria.map((criterion) => ({ ...criterion, met: criterion.overruled ?? criterion.met })),
        input.minScore,
      ).pass,
  );
  if (pass || mayPass.length * 2 <= votes.length) return;
  throw new JudgeError(
    'UNDECIDED',
    'The judge said yes but gave no true quote, so this is not the clear fail that .not needs. Write the rubric as a ban, or use another judge.',
  );
}

function middleOf(sorted: AnsweredVote[]): [AnsweredVote, AnsweredVote] {
  const middle = (sorted.length - 1) / 2;
  return [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]] as [AnsweredVote, AnsweredVote];
}

function undecided(votes: Vote[], passes: number, errors: number): JudgeError {
  const { code, message } = votes.find((vote) => vote.error)?.error ?? {
    code: 'UNEXPECTED',
    message: 'No vote was cast.',
  };
  if (errors === votes.length) return new JudgeError(code, message);
  const silent = new Set(votes.filter((vote) => vote.error).map(({ model }) => model));
  return new JudgeError(
    'UNDECIDED',
    `The votes do not decide: ${passes} pass, ${votes.length - passes - errors} fail and ${errors} could not answer (${[...silent].join(', ')}). ${message}`,
  );
}

function reasoningOf(criteria: Criterion[]): string {
  const claims = counted(criteria);
  if (claims.length === 0) return 'The response makes no factual claims.';
  const unmet = claims.filter(({ met }) => !met);
  const summary = `${claims.length - unmet.length} of ${claims.length} met.`;
  return [summary, ...unmet.map(({ criterion, why }) => `Unmet: ${criterion} — ${why}`)].join('\n');
}
