import { basename, resolve } from 'node:path';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import type { CalibrationRun, CaseVerdict } from '../../records/calibration.js';
import { messageOf } from '../../records/errors.js';
import type { HostMessage, RunCase } from '../../records/messages.js';
import { openRun, type OpenRun, type PlacedRun, withBlankImages } from '../../report/calibration.js';
import { withoutRoot } from '../../report/paths.js';
import { readRun, writeRun } from '../../store/calibration-runs.js';
import { datasetIn, readDataset } from '../datasets/cases.js';

/** The host passes bytes on to a page as they are, where it would have to serialise an object in one go. */
function bytesOf(message: HostMessage): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(message));
}

/** The message that gives "Review Labels" its cases. */
export function labelsPage(source: DatasetText, root: string, undone: boolean): Uint8Array {
  const message = { type: 'dataset', title: basename(source.file), undone } as const;
  try {
    const cases = source.text.trim() === '' ? [] : datasetIn(source).cases;
    return bytesOf({ ...message, cases: cases.map(withBlankImages) });
  } catch (error) {
    return bytesOf({ ...message, cases: [], problem: withoutRoot(messageOf(error), root) });
  }
}

/** A run against its datasets as they are on screen, and the message that shows it. `unsaved` is in the run's order. */
export function calibrationPage(
  placed: PlacedRun,
  unsaved: (DatasetText | undefined)[],
  runs: Extract<HostMessage, { type: 'calibration' }>['runs'],
): Omit<OpenRun, 'view'> & { message: Uint8Array } {
  const { view, ...opened } = openRun(placed, (file) =>
    readDataset(resolve(placed.root, file), unsaved[placed.run.datasets.indexOf(file)]),
  );
  return { ...opened, message: bytesOf({ type: 'calibration', runs, shown: view }) };
}

/** Records a new answer in a run, unless that run has been replaced. */
export function replaceAnswer(
  root: string,
  { at, datasets }: Pick<CalibrationRun, 'at' | 'datasets'>,
  target: RunCase,
  verdict: CaseVerdict,
): void {
  const latest = readRun(root, datasets);
  const answer =
    latest?.at === at && latest.judges[target.judge]?.answers.find(({ key }) => key === target.material);
  if (!latest || !answer) return;
  Object.assign(answer, { verdict, error: undefined });
  writeRun(root, latest);
}
