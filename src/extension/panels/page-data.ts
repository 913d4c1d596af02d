import { basename, dirname, resolve } from 'node:path';
import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { readableCases, targetOf, textOnDisk } from '../../calibration/dataset/read.js';
import type { CalibrationRun, CaseVerdict } from '../../records/calibration.js';
import { type CaseRef, findCase } from '../../records/case-ref.js';
import type { Dataset } from '../../records/dataset.js';
import { messageOf } from '../../records/errors.js';
import type { HostMessage } from '../../records/messages.js';
import type { Images } from '../../records/report.js';
import { openRun, type OpenRun, type PlacedRun, withBlankImages } from '../../report/calibration.js';
import { imagesOf } from '../../report/details.js';
import { withoutRoot } from '../../report/paths.js';
import { readRun, writeRun } from '../../store/calibration-runs.js';
import { readDataset } from '../datasets/cases.js';

/** The host passes bytes on to a page as they are, where it would have to serialise an object in one go. */
function bytesOf(message: HostMessage): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(message));
}

/** The cases on show in "Review Labels", which asks for their images one by one. */
let lastRead: Dataset | undefined;

/** The message that gives "Review Labels" the cases on disk. */
export function labelsPage(file: string, root: string, blind: boolean): Uint8Array {
  const message = { type: 'dataset', title: basename(file), blind } as const;
  try {
    const { mistakes, ...dataset } = readableCases({ text: textOnDisk(file), file });
    lastRead = dataset;
    const problems = mistakes.map(({ message }) => withoutRoot(message, root));
    return bytesOf({ ...message, cases: dataset.cases.map(withBlankImages), problems });
  } catch (error) {
    return bytesOf({ ...message, cases: [], problems: [withoutRoot(messageOf(error), root)] });
  }
}

/** One case's images. A case that is gone has none. */
export function imagesOfCase(file: string, root: string, ref: CaseRef): Images {
  const dataset =
    lastRead?.file === targetOf(file) ? lastRead : readableCases({ text: textOnDisk(file), file });
  return imagesOf(findCase(dataset.cases, ref)?.input ?? {}, root, dirname(dataset.file));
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
  target: { judge: number; material: string },
  verdict: CaseVerdict,
): void {
  const latest = readRun(root, datasets);
  const answer =
    latest?.at === at && latest.judges[target.judge]?.answers.find(({ key }) => key === target.material);
  if (!latest || !answer) return;
  Object.assign(answer, { verdict, error: undefined });
  writeRun(root, latest);
}
