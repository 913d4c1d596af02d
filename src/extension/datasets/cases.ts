import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { loadDataset, parseDataset } from '../../calibration/dataset/read.js';
import { type CaseRef, findCase } from '../../records/case-ref.js';
import type { Dataset, DatasetCase } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';

/** A dataset with its unsaved text, if it has any. */
export function readDataset(path: string, unsaved: DatasetText | undefined): Dataset {
  return unsaved ? parseDataset(unsaved.text, unsaved.file) : loadDataset(path);
}

/** The case that a page meant, and never another. */
export function caseIn({ cases }: Dataset, ref: CaseRef): DatasetCase {
  const labelled = findCase(cases, ref);
  if (labelled) return labelled;
  throw new JudgeError('INVALID_DATASET', 'That case has just been edited or removed, so nothing was done.');
}
