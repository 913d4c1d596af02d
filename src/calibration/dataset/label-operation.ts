import type { CaseRef } from '../../records/case-ref.js';
import type { CaseChange, CaseDraft } from '../../records/dataset.js';
import { labelMaterial } from './add-cases.js';
import type { DatasetText } from './case-tree.js';
import { changeCase, type Changed, type ChangeEdits, undoChange } from './change-case.js';

/** What a person does to one case. It names no place, so it can be applied to any text of the dataset. */
export type LabelOperation =
  | { ref: CaseRef; change: CaseChange }
  /** A label on what a test judged, whose images are relative to `root`. */
  | { judged: CaseDraft; root: string }
  | { undo: Changed };

/** The edits that apply an operation to this text. It throws if the case cannot be found there. */
export function labelEdits(source: DatasetText, operation: LabelOperation): ChangeEdits {
  if ('undo' in operation) return undoChange(source, operation.undo);
  if ('judged' in operation) return labelMaterial(source, operation.judged, operation.root);
  return changeCase(source, operation.ref, operation.change);
}
