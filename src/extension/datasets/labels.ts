import { getNodeValue } from 'jsonc-parser';
import { caseListOf, type DatasetText } from '../../calibration/dataset/case-tree.js';
import { isReviewed, writtenCaseSchema } from '../../calibration/dataset/written-case.js';
import { type Label, labelOf } from '../../records/dataset.js';
import { count } from '../../records/wording.js';
import { digest } from '../../store/digest.js';
import { timeSlices } from '../../project/time-slices.js';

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
export async function labelsIn(source: DatasetText): Promise<CaseLabel[]> {
  if (source.text.trim() === '') return [];
  const pause = timeSlices();
  const labels: CaseLabel[] = [];
  for (const [index, node] of (caseListOf(source).children ?? []).entries()) {
    await pause();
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

/** Such as `30 cases · 4 unreviewed`. */
export function labelCounts(labels: readonly CaseLabel[]): string {
  const unreviewed = labels.filter(({ reviewed }) => !reviewed).length;
  if (labels.length === 0) return 'no cases yet';
  return `${count(labels.length, 'case')} · ${unreviewed > 0 ? `${unreviewed} unreviewed` : 'all reviewed'}`;
}
