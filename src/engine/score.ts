import type { Criterion } from '../records/verdict.js';

/** Rounds a score, but never up to 100, which means that everything was met. */
export function roundScore(exact: number): number {
  return exact >= 100 ? 100 : Math.min(99, Math.round(exact));
}

/** The criteria that count: all but the statements that claim nothing. */
export function counted(criteria: readonly Criterion[]): Criterion[] {
  return criteria.filter((criterion) => !criterion.noClaim);
}

/** One voter's score, and whether it reaches the threshold. */
export function scoreOf(
  criteria: readonly Criterion[],
  minScore: number = 100,
): { score: number; pass: boolean } {
  const claims = counted(criteria);
  const score =
    claims.length === 0 ? 100 : roundScore((100 * claims.filter(({ met }) => met).length) / claims.length);
  return { score, pass: score >= minScore };
}
