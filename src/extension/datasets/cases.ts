import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { changeCase } from '../../calibration/dataset/edit.js';
import { loadDataset, parseDataset } from '../../calibration/dataset/read.js';
import type { Dataset, DatasetCase, TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import { listOf } from '../../records/input.js';
import type { CaseRef, LabelChange } from '../../records/messages.js';

let last: (DatasetText & { dataset: Dataset }) | undefined;

/** The cases of a text, which is parsed once for the page and the label that follows. It throws if it is no dataset. */
export function datasetIn({ text, file }: DatasetText): Dataset {
  if (last?.file !== file || last.text !== text) last = { text, file, dataset: parseDataset(text, file) };
  return last.dataset;
}

/** A dataset with its unsaved text, if it has any. */
export function readDataset(path: string, unsaved: DatasetText | undefined): Dataset {
  return unsaved ? parseDataset(unsaved.text, unsaved.file) : loadDataset(path);
}

/** The case that a page meant. A label must never land on another. */
export function caseIn({ cases }: Dataset, { index, material }: CaseRef): DatasetCase {
  const labelled = cases[index];
  if (labelled?.key === material) return labelled;
  throw new JudgeError(
    'INVALID_DATASET',
    'That case has just been edited or moved, so nothing was done. Try again.',
  );
}

/** `caseIn`, of a text. */
export function caseAt(source: DatasetText, target: CaseRef): DatasetCase {
  return caseIn(datasetIn(source), target);
}

/** The edits for a change that a person made on a page. */
export function caseEdits(
  source: DatasetText,
  target: CaseRef,
  { requirement, ...change }: LabelChange,
): TextEdit[] {
  const { input, requirements: before = [] } = caseAt(source, target);
  const requirements =
    requirement &&
    listOf(input.rubric).map((_, item) =>
      item === requirement.item ? requirement.met : (before[item] ?? null),
    );
  return changeCase(source, target.index, { ...change, requirements });
}
