import { join, relative } from 'node:path';
import { calibrate } from '../../calibration/calibrate.js';
import { confirmAll } from '../../calibration/dataset/change-case.js';
import { loadDataset } from '../../calibration/dataset/read.js';
import { defaultDataset } from '../../calibration/default-dataset.js';
import { findLeavingCases } from '../../calibration/leaving-cases.js';
import { casesIn, countedCases } from '../../calibration/scope.js';
import { count } from '../../records/wording.js';
import { projectAt } from '../../project/project.js';
import { cacheModeOf } from '../../project/run-settings.js';
import type { CalibrationReport, JudgeSpec } from '../../records/calibration.js';
import { confirmLeaving } from '../confirm-leaving.js';
import { runInterruptibly } from '../long-run.js';
import { print, printError, printJson } from '../terminal.js';
import type { CalibrateFlags } from './command.js';
import { writeJobSummary } from './job-summary.js';
import { reportLines } from './report-text.js';

const exitCodes = { met: 0, failed: 1, unmeasured: 2 };

export async function measure(named: string[], flags: CalibrateFlags): Promise<void> {
  const project = projectAt();
  const files = named.length > 0 ? named : [defaultDataset(project.root)];
  if (flags.confirmAll) await confirmEverything(files);
  const datasets = files.map((file) => loadDataset(file));
  const { minAccuracy, minKappa, maxFalsePass, maxFalsePassRate, limit, shard } = flags;
  const gates = { minAccuracy, minKappa, maxFalsePass, maxFalsePassRate };
  const cache = flags.cache ? cacheModeOf(project.settings) : 'off';
  if (!flags.model && !flags.jury && cache !== 'only') {
    const cases = casesIn(countedCases(datasets, gates), { limit, shard });
    await confirmLeaving(await findLeavingCases(project, datasets, cases), 'case');
  }
  const report = await runInterruptibly(cache === 'on', (controls) =>
    calibrate({ project, datasets, judges: judgesOf(flags), gates, limit, shard, cache, ...controls }),
  );
  if (!report) return;
  process.exitCode = exitCodes[report.status];
  const lines = reportLines(
    report,
    report.datasets.map((file) => relative('.', join(project.root, file))),
  );
  if (flags.json) {
    printJson(withoutVotes(report));
    if (report.status !== 'met') printError(report.summary);
  } else {
    print(lines.join('\n'));
  }
  writeJobSummary(report, lines);
}

/** Each voter's own checklist would multiply the size of the output, and the recorded run keeps them. */
function withoutVotes(report: CalibrationReport): object {
  const reports = report.reports.map((judge) => ({
    ...judge,
    results: judge.results.map(({ verdict, ...result }) => ({ ...result, criteria: verdict?.criteria })),
  }));
  return { ...report, reports };
}

/** Every model and jury, with every grading and number of samples. */
function judgesOf({ model = [], jury = [], grading, samples }: CalibrateFlags): JudgeSpec[] {
  const panels: JudgeSpec[] = [...model.map((id) => ({ model: id })), ...jury.map((ids) => ({ jury: ids }))];
  return (panels.length > 0 ? panels : [{}]).flatMap((panel) =>
    (grading ?? [undefined]).flatMap((way) =>
      (samples ?? [undefined]).map((votes) => ({ ...panel, grading: way, samples: votes })),
    ),
  );
}

async function confirmEverything(files: readonly string[]): Promise<void> {
  const { editDatasetFile } = await import('../../calibration/dataset/write.js');
  // All are read before any is changed, so that a slip in one leaves them all as they were.
  for (const { file } of files.map(loadDataset)) {
    const { confirmed } = await editDatasetFile(file, confirmAll);
    printError(`Confirmed ${count(confirmed, 'label')} in ${relative('.', file)}.`);
  }
}
