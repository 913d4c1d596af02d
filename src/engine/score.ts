import type { Criterion } from '../records/verdict.js';

/** Rounds a score, but never up to 100, which means that everything was met. */
export function roundScore(exact: number): number {
  return exact >= 100 ? 100 : Math.min(99, Math.round(exact));
}

/** The criteria that count: all but the statements that claim nothing. */
export function counted(criteria: readonly Criterion[]): Criterion[] {
  return criteria.filter((criterion) => !criterion.noClaim);
}

/** The rubric and the grounding are scored apart, or a reply could outweigh a missed requirement by saying more. */
export function scoredParts(criteria: readonly Criterion[]): Criterion[][] {
  const claims = counted(criteria);
  return [
    claims.filter(({ kind }) => kind !== 'statement'),
    claims.filter(({ kind }) => kind === 'statement'),
  ];
}

function shareMet(criteria: readonly Criterion[]): number {
  if (criteria.length === 0) return 100;
  return roundScore((100 * criteria.filter(({ met }) => met).length) / criteria.length);
}

/** One voter's score, which is that of the lower part, and whether it reaches the threshold. */
export function scoreOf(
  criteria: readonly Criterion[],
  minScore: number = 100,
): { score: number; pass: boolean } {
  const score = Math.min(...scoredParts(criteria).map(shareMet));
  return { score, pass: score >= minScore };
}
