import { dirname } from 'node:path';
import * as z from 'zod';
import { type Project, projectAt, projectPath } from '../project/project.js';
import type { CacheMode } from '../project/run-settings.js';
import {
  type CalibrationProgress,
  type CalibrationReport,
  type CalibrationRun,
  type CaseAnswer,
  type Gates,
  gatesSchema,
  type JudgeRun,
  type JudgeSpec,
  judgeSpecSchema,
  type Scope,
  scopeSchema,
} from '../records/calibration.js';
import { type Dataset, labelOf } from '../records/dataset.js';
import { invalidInput } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import { sumCosts } from '../records/verdict.js';
import { readRunOutcomes, type RunOutcomes, writeRun } from '../store/calibration-runs.js';
import { loadDataset } from './dataset/read.js';
import { defaultDataset } from './default-dataset.js';
import { type Job, judgeMany } from './judge-many.js';
import { judgeName, resolveJudges } from './judges.js';
import { casesIn, countedCases } from './scope.js';

/** What to measure, on what, and what it must reach. */
export interface CalibrateOptions extends Scope {
  /** Paths, or datasets already read. By default, the project's `tests/ai-judge/calibration.json`, or else its starter cases. */
  datasets?: readonly (string | Dataset)[];
  /** By default, the judge that the project's tests would get. */
  judges?: readonly JudgeSpec[];
  gates?: Gates;
  /** Overrides `JUDGE_CACHE`. */
  cache?: CacheMode;
  /** By default, the project of the working directory. */
  project?: Project;
  /** Ends the run with a `CANCELLED` error. The votes cast so far stay in the cache. */
  signal?: AbortSignal;
  onProgress?: (progress: CalibrationProgress) => void;
}

/** The steps around the judging. Each takes a whole run in one go, so the editor has them done in another thread. */
export interface RunKeeper {
  readRunOutcomes(
    root: string,
    datasets: string[],
  ): Promise<RunOutcomes | undefined> | RunOutcomes | undefined;
  writeRun(root: string, run: CalibrationRun): Promise<void> | void;
  reportOf(run: CalibrationRun, datasets: Dataset[]): Promise<CalibrationReport>;
}

const inThisThread: RunKeeper = {
  readRunOutcomes,
  writeRun,
  // Every test worker imports this module, and should not pay for loading the statistics.
  reportOf: async (run, datasets) => (await import('./report.js')).reportOf(run, datasets),
};

// Strict, so that a gate that is misspelt or misplaced is an error and not a gate that is never checked.
const planSchema = z.strictObject({
  ...scopeSchema.shape,
  judges: z.array(judgeSpecSchema).min(1).default([{}]),
  gates: gatesSchema.default({}),
});

/** Measures judges against people's labels, and records the run. A case that a judge cannot answer is in `errors`. */
export async function calibrate(
  options: CalibrateOptions = {},
  keeper: RunKeeper = inThisThread,
): Promise<CalibrationReport> {
  const { datasets: sources, project = projectAt(), cache, signal, onProgress, ...plan } = options;
  const parsed = planSchema.safeParse(plan);
  if (!parsed.success) throw invalidInput(`calibrate: ${describeIssues(parsed.error)}.`);
  const { judges, gates, ...scope } = parsed.data;
  const datasets = datasetsOf(sources ?? [defaultDataset(project.root)]);
  const specs = await resolveJudges(project, judges);
  const jobs = jobsOf(datasets, scope, gates);
  const files = datasets.map(({ file }) => projectPath(project.root, file));
  const last = await keeper.readRunOutcomes(project.root, files);
  const run: CalibrationRun = { at: Date.now(), datasets: files, scope, gates, judges: [] };
  const progress = { done: 0, total: jobs.length * specs.length, errors: 0 };

  // One judge after another, so that a local server loads each model once.
  for (const spec of specs) {
    const { grading, ...panel } = spec;
    const started = performance.now();
    const answers = new Array<CaseAnswer>(jobs.length);
    onProgress?.({ judge: judgeName(spec), ...progress });
    await judgeMany(
      jobs.map((job) => ({ ...job, input: { ...job.input, ...panel } })),
      { project, cache, signal, grading, origin: 'calibration' },
      ({ key }, { verdict, error }, index) => {
        if (verdict) {
          const { input, ...withoutMaterial } = verdict;
          answers[index] = { key, verdict: withoutMaterial };
        } else {
          answers[index] = { key, error };
          progress.errors++;
        }
        progress.done++;
        onProgress?.({ judge: judgeName(spec), ...progress });
      },
    );
    run.judges.push(judgeRunOf(spec, answers, performance.now() - started));
  }
  // A run in which nothing was judged would only wipe out the last one that says something.
  if (progress.errors < progress.total) {
    noteChanges(run, last);
    await keeper.writeRun(project.root, run);
  }
  return keeper.reportOf(run, datasets);
}

/** A file that is named twice counts once. */
function datasetsOf(sources: readonly (string | Dataset)[]): Dataset[] {
  const datasets = sources.map((source) => (typeof source === 'string' ? loadDataset(source) : source));
  return [...new Map(datasets.map((dataset) => [dataset.file, dataset])).values()];
}

/** One job per material. */
function jobsOf(datasets: readonly Dataset[], scope: Scope, gates: Gates): (Job & { key: string })[] {
  const folders = datasets.map(({ file }) => dirname(file));
  const jobs = casesIn(countedCases(datasets, gates), scope).map(({ dataset, labelled: { key, input } }) => ({
    key,
    input,
    imageFolder: folders[dataset],
  }));
  return [...new Map(jobs.map((job) => [job.key, job])).values()];
}

function judgeRunOf(spec: JudgeSpec, answers: CaseAnswer[], ms: number): JudgeRun {
  const verdicts = answers.flatMap(({ verdict }) => verdict ?? []);
  const models = new Set(verdicts.flatMap(({ votes }) => votes.map(({ model }) => model)));
  const cost = { ...sumCosts(verdicts.map((verdict) => verdict.cost)), ms: Math.round(ms) };
  return { judge: judgeName(spec, [...models]), spec, cost, answers };
}

/** Each judge is compared with itself in the last run, and a lone judge with the lone one that it replaces. */
function noteChanges(run: CalibrationRun, last: RunOutcomes | undefined): void {
  if (!last) return;
  const replaced = run.judges.length === 1 && last.judges.length === 1 ? last.judges[0] : undefined;
  for (const current of run.judges) {
    const earlier = last.judges.find(({ judge }) => judge === current.judge) ?? replaced;
    if (!earlier) continue;
    current.previous = { at: last.at, judge: earlier.judge };
    const said = new Map(earlier.answers.map(({ key, verdict }) => [key, verdict && labelOf(verdict)]));
    for (const answer of current.answers) answer.before = said.get(answer.key);
  }
}
