import type { Verdict, Vote } from './verdict.js';

type Panel = Pick<Verdict, 'votes'>;

/** Each model that could not give a vote, with the first of its errors. */
export function erroredVoters({ votes }: Panel): { model: string; message: string }[] {
  return votes
    .flatMap(({ model, error }) => (error ? { model, message: error.message } : []))
    .filter(({ model }, at, all) => all.findIndex((other) => other.model === model) === at);
}

/** A tie fails. */
export function isTie({ votes }: Panel): boolean {
  return votes.length > 0 && votes.filter(({ pass }) => pass).length * 2 === votes.length;
}

/**
 * A panel's score is the median, and its checklist is one voter's. Where that voter has another score, the two
 * seem to disagree, so this gives the votes' scores, lowest first, to show in place of a count of what was met.
 */
export function scoresBehind({
  votes,
  criteria,
  score,
}: Pick<Verdict, 'votes' | 'criteria' | 'score'>): number[] | undefined {
  const isShown = (vote: Vote): boolean => criteria.every(({ met }, at) => vote.criteria?.[at]?.met === met);
  if (votes.length < 2 || votes.some((vote) => vote.score === score && isShown(vote))) return undefined;
  return votes.flatMap((vote) => vote.score ?? []).sort((a, b) => a - b);
}

/** Says how many of these votes came from the cache, if any did. */
export function replayText(votes: readonly Vote[]): string | undefined {
  const replayed = votes.filter(({ cached }) => cached).length;
  if (replayed === 0) return undefined;
  return replayed === votes.length
    ? 'replayed from the cache'
    : `${replayed} of ${votes.length} votes replayed`;
}
