import type { Criterion, Vote } from '../records/verdict.js';
import { counted } from './score.js';

/**
 * How far a verdict is from having gone the other way, from 0 to 1. It only orders the review queue:
 * it is not the probability that the verdict is right.
 */
export function certaintyOf(votes: readonly Vote[], shown: Vote, minScore: number = 100): number {
  const criteria = counted(shown.criteria ?? []);
  const agreeing = votes.filter((vote) => vote.pass === shown.pass).length / votes.length;
  const quoteMissing = criteria.some(({ quote }) => quote?.found === false);
  const certainty =
    agreeing ** 3 * (quoteMissing ? 0.5 : 1) * scoreMargin(shown, minScore) * cutMargin(shown, criteria);
  return Math.round(certainty * 1000) / 1000;
}

function scoreMargin({ score = 0 }: Vote, minScore: number): number {
  return score === 100 ? 1 : Math.min(1, 0.6 + Math.abs(score - minScore) / 125);
}

/** A pass hangs on its weakest yes, and a fail stands on its firmest no. */
function cutMargin({ pass, cut }: Vote, criteria: Criterion[]): number {
  if (cut === undefined) return 1;
  const margins = criteria
    .filter(({ met }) => met === pass)
    .map(({ probability = cut }) => (pass ? (probability - cut) / (1 - cut) : (cut - probability) / cut));
  if (margins.length === 0) return 1;
  return pass ? Math.min(...margins) : Math.max(...margins);
}
