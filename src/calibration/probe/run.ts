import type { Project } from '../../project/project.js';
import type { CalibrationProgress } from '../../records/calibration.js';
import type { CaseDraft } from '../../records/dataset.js';
import type { ErrorRecord } from '../../records/errors.js';
import { type Cost, sumCosts, type Verdict } from '../../records/verdict.js';
import { judgeMany } from '../judge-many.js';
import { count } from '../../records/wording.js';
import type { Probe, ProbeOptions, ProbePlan } from './plan.js';
import { probeKinds } from './replies.js';

/** A probe that passed. */
export interface Finding extends Probe {
  verdict: Verdict;
}

export interface ProbeReport {
  assertions: number;
  probes: number;
  /** Replies that should have failed. Either the judge is wrong, or the rubric asks too little. */
  letThrough: Finding[];
  /** Replies that passed a rubric which only forbids things. The judge may well be right. */
  vacuous: Finding[];
  errors: (Probe & { error: ErrorRecord })[];
  cost: Cost;
  notices: string[];
  /** The outcome in a sentence. */
  summary: string;
}

/** Judges a plan's probes. */
export async function runProbes(
  { assertions, probes, notices }: ProbePlan,
  {
    onProgress,
    ...options
  }: Pick<ProbeOptions, 'cache' | 'signal'> & {
    project: Project;
    onProgress?: (progress: CalibrationProgress) => void;
  },
): Promise<ProbeReport> {
  const started = performance.now();
  const progress = { judge: 'probes', done: 0, total: probes.length, errors: 0 };
  // Sparse, so that both keep the plan's order whichever reply comes first.
  const passedAt: Finding[] = [];
  const erroredAt: ProbeReport['errors'] = [];
  const costs: Cost[] = [];
  await judgeMany(probes, { ...options, origin: 'probe' }, (probe, { verdict, error }, index) => {
    if (verdict) costs.push(verdict.cost);
    if (verdict?.pass) passedAt[index] = { ...probe, verdict };
    if (error) {
      erroredAt[index] = { ...probe, error };
      progress.errors++;
    }
    progress.done++;
    onProgress?.({ ...progress });
  });
  const letThrough = passedAt.filter((finding) => !finding.onlyForbids);
  const vacuous = passedAt.filter((finding) => finding.onlyForbids);
  const leaking = new Set(letThrough.map(({ assertion }) => assertion)).size;
  const judged = probes.length - progress.errors;
  const summary =
    judged === 0
      ? `Nothing was measured: ${count(probes.length, 'probe')} could not be judged.`
      : [
          `${letThrough.length} of ${count(judged, 'probe')} got through, in ${leaking} of ${count(assertions, 'assertion')}.`,
          ...(vacuous.length > 0 ? [`Another ${vacuous.length} passed a rubric that only forbids.`] : []),
          ...(progress.errors > 0 ? [`${count(progress.errors, 'more probe')} could not be judged.`] : []),
        ].join(' ');
  const cost = { ...sumCosts(costs), ms: Math.round(performance.now() - started) };
  return {
    assertions,
    probes: probes.length,
    letThrough,
    vacuous,
    errors: Object.values(erroredAt),
    cost,
    notices,
    summary,
  };
}

/** A run in which no probe could be judged says nothing about any rubric. */
export function measuredNothing({ probes, errors }: ProbeReport): boolean {
  return errors.length === probes;
}

/** What got through, as cases for a person to review. Pass them to `addCases`. */
export function probeDrafts({ letThrough }: Pick<ProbeReport, 'letThrough'>): CaseDraft[] {
  // They have no `judgeSaid`: a label that differs from it would count as reviewed.
  return letThrough.map(({ name, kind, input, source, verdict }) => ({
    name: `${name} (${kind})`,
    expected: 'fail',
    reviewed: false,
    input,
    tags: ['probe', kind],
    note: `${verdict.judge} passed ${probeKinds[kind]}. Confirm only if the rubric should really fail it.`,
    certainty: verdict.certainty,
    source,
  }));
}
