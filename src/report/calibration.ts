import { dirname } from 'node:path';
import { reportOf } from '../calibration/report.js';
import type { CalibrationReport, CalibrationRun, CaseResult } from '../records/calibration.js';
import type { Dataset, DatasetCase } from '../records/dataset.js';
import { messageOf } from '../records/errors.js';
import { imageFields } from '../records/input.js';
import type { CalibrationView, CaseDetail } from '../records/report.js';
import { imagesOf } from './details.js';
import { withoutRoot } from './paths.js';

/** A recorded run, and where it is shown. */
export interface PlacedRun {
  key: string;
  root: string;
  /** See `RowPlace.folder`. */
  folder: string;
  run: CalibrationRun;
}

/** A run held against its datasets as they are now. */
export interface OpenRun {
  view: CalibrationView;
  /** Both are absent when a dataset cannot be read. */
  report?: CalibrationReport;
  datasets?: Dataset[];
}

export function titleOf({ folder, run }: PlacedRun): string {
  return run.datasets.map((file) => folder + file).join(', ');
}

/** `read` takes a path as the run recorded it, and may give unsaved text. */
export function openRun(placed: PlacedRun, read: (file: string) => Dataset): OpenRun {
  const { key, root, run } = placed;
  const title = titleOf(placed);
  try {
    const datasets = run.datasets.map(read);
    const report = reportOf(run, datasets);
    const light = {
      ...report,
      notices: report.notices.map((notice) => withoutRoot(notice, root)),
      reports: report.reports.map((judge) => ({
        ...judge,
        results: judge.results.map((result) =>
          result.letThrough ? result : { ...result, verdict: undefined },
        ),
      })),
    };
    return { view: { key, title, report: light }, report, datasets };
  } catch (error) {
    return { view: { key, title, problem: withoutRoot(messageOf(error), root) } };
  }
}

/** One case beside one judge's answer. */
export function caseDetailOf(root: string, datasets: readonly Dataset[], result: CaseResult): CaseDetail {
  const { file, cases } = datasets[result.dataset] as Dataset;
  const labelled = cases[result.index] as DatasetCase;
  const images = imagesOf(labelled.input, root, dirname(file));
  return { labelled: withBlankImages(labelled), images, verdict: result.verdict, error: result.error };
}

/** A case that says which images it has, without their weight. */
export function withBlankImages(labelled: DatasetCase): DatasetCase {
  const input = { ...labelled.input };
  for (const field of imageFields) if (input[field]) input[field] = '';
  return { ...labelled, input };
}
