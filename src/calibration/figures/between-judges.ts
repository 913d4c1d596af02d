import type { CaseResult, Comparison, JudgeReport, JuryEstimate } from '../../records/calibration.js';
import { count, pValue } from '../../records/wording.js';
import { agreementOf } from './agreement.js';
import { mcNemarMidP, significance } from './statistics.js';

/** Past this many models there are too many juries to list, and only that of them all is worked out. */
const mostModelsCombined = 4;

/** For each case that all of the judges answered, their results. */
function sharedCases(reports: readonly JudgeReport[]): CaseResult[][] {
  const rows = new Map<string, CaseResult[]>();
  for (const result of reports.flatMap(({ results }) => results)) {
    const place = `${result.dataset} ${result.index}`;
    if (result.verdict) rows.set(place, [...(rows.get(place) ?? []), result]);
  }
  return [...rows.values()].filter((row) => row.length === reports.length);
}

/** A paired test of every two judges. */
export function compareJudges(reports: readonly JudgeReport[]): Comparison[] {
  const answering = reports.filter(({ judged }) => judged > 0);
  const pairs = answering.flatMap((first, index) =>
    answering.slice(index + 1).map((second) => [first, second] as const),
  );
  return pairs.map(([first, second]) => {
    const wins: [number, number] = [0, 0];
    for (const [a, b] of sharedCases([first, second]) as [CaseResult, CaseResult][]) {
      if (a.actual !== b.actual) wins[a.actual === a.expected ? 0 : 1]++;
    }
    const p = mcNemarMidP(...wins);
    // Among many pairs one will look different by luck, so each gets its part of the 5% (Bonferroni).
    const real = p < significance / pairs.length;
    const [ahead, behind] = wins[0] >= wins[1] ? [first.judge, second.judge] : [second.judge, first.judge];
    const allowing = !real && p < significance ? `, which is too weak among ${pairs.length} comparisons` : '';
    const evidence = `${ahead} alone was right on ${count(Math.max(...wins), 'case')}, and ${behind} alone on ${Math.min(...wins)} (${pValue(p)}${allowing})`;
    const summary = real
      ? `The difference is real: ${evidence}.`
      : wins[0] + wins[1] === 0
        ? `No difference: ${ahead} and ${behind} gave the same verdict on every case that both judged.`
        : `The difference could be chance: ${evidence}.`;
    return { judges: [first.judge, second.judge], wins, p, real, summary };
  });
}

/** What juries of the single models in a run would give, from the votes already cast. */
export function estimateJuries(reports: readonly JudgeReport[]): JuryEstimate[] {
  // A jury's members share their samples and grading, so only such judges are put together.
  const alike = new Map<string, JudgeReport[]>();
  for (const report of reports.filter(({ spec, judged }) => spec.model && judged > 0)) {
    const manner = `${report.spec.samples ?? 1} ${report.spec.grading}`;
    alike.set(manner, [...(alike.get(manner) ?? []), report]);
  }
  return [...alike.values()]
    .flatMap((models) => (models.length > mostModelsCombined ? [models] : subsetsOf(models)))
    .filter((members) => members.length > 1)
    .map((members) => ({
      judges: members.map(({ judge }) => judge),
      ...agreementOf(
        sharedCases(members).map((row) => {
          const votes = row.flatMap(({ verdict }) => verdict?.votes ?? []);
          return {
            expected: row[0]?.expected === 'pass',
            actual: votes.filter(({ pass }) => pass).length * 2 > votes.length,
          };
        }),
      ),
    }));
}

function subsetsOf<Item>(items: readonly Item[]): Item[][] {
  return items.reduce<Item[][]>((sets, item) => [...sets, ...sets.map((set) => [...set, item])], [[]]);
}
