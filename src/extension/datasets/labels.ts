import { getNodeValue } from 'jsonc-parser';
import { caseListOf, type DatasetText } from '../../calibration/dataset/case-tree.js';
import { type CaseChange, changeCase } from '../../calibration/dataset/edit.js';
import { isReviewed, writtenCaseSchema } from '../../calibration/dataset/written-case.js';
import { type Label, labelOf, type TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import { count } from '../../records/wording.js';
import { digest } from '../../store/digest.js';

/** The label of one case, and where the case stands. */
export interface CaseLabel {
  index: number;
  offset: number;
  /** Stands for the case's input, so that a click on an outdated lens cannot land on its neighbour. */
  identity: string;
  expected: Label;
  reviewed: boolean;
  judgeSaid?: Label;
}

/** The labels of a dataset's well-formed cases. It reads no image, and throws on a syntax error. */
export function labelsIn(source: DatasetText): CaseLabel[] {
  if (source.text.trim() === '') return [];
  const labels: CaseLabel[] = [];
  for (const [index, node] of (caseListOf(source).children ?? []).entries()) {
    const value = getNodeValue(node) as { input?: unknown } | null;
    const written = writtenCaseSchema.safeParse(value).data;
    if (!written) continue;
    labels.push({
      index,
      offset: node.offset,
      identity: digest(JSON.stringify([written.name, value?.input])),
      expected: labelOf({ pass: written.expected }),
      reviewed: isReviewed(written),
      judgeSaid: typeof written.judgeSaid === 'boolean' ? labelOf({ pass: written.judgeSaid }) : undefined,
    });
  }
  return labels;
}

/** The edits for a click on a case's lens, wherever that case stands by now. */
export function labelEdits(source: DatasetText, clicked: CaseLabel, change: CaseChange): TextEdit[] {
  const alike = labelsIn(source).filter(({ identity }) => identity === clicked.identity);
  const label = alike.length === 1 ? alike[0] : alike.find(({ index }) => index === clicked.index);
  if (label) return changeCase(source, label.index, change);
  throw new JudgeError('INVALID_DATASET', 'That case has just changed, so it was left alone. Try again.');
}

/** Such as `30 cases · 4 unreviewed`. */
export function labelCounts(labels: readonly CaseLabel[]): string {
  const unreviewed = labels.filter(({ reviewed }) => !reviewed).length;
  if (labels.length === 0) return 'no cases yet';
  return `${count(labels.length, 'case')} · ${unreviewed > 0 ? `${unreviewed} unreviewed` : 'all reviewed'}`;
}
