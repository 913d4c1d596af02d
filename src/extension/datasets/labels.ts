import type { DatasetText } from '../../calibration/dataset/case-tree.js';
import { namedCases } from '../../calibration/dataset/named-cases.js';
import { isModelLabelled, isReviewed, writtenCaseSchema } from '../../calibration/dataset/written-case.js';
import { type DatasetCase, labelOf } from '../../records/dataset.js';
import { count } from '../../records/wording.js';

/** The label of one case, and where the case stands. */
export interface CaseLabel extends Pick<
  DatasetCase,
  'ref' | 'expected' | 'reviewed' | 'modelLabelled' | 'judgeSaid'
> {
  offset: number;
}

/** The labels of a dataset's well-formed cases. It reads no image, and throws on a syntax error. */
export function labelsIn(source: DatasetText): CaseLabel[] {
  return namedCases(source).flatMap(({ ref, node, value }) => {
    const written = writtenCaseSchema.safeParse(value).data;
    if (!written) return [];
    return {
      ref,
      offset: node.offset,
      expected: labelOf({ pass: written.expected }),
      reviewed: isReviewed(written),
      modelLabelled: isModelLabelled(written, node),
      judgeSaid: typeof written.judgeSaid === 'boolean' ? labelOf({ pass: written.judgeSaid }) : undefined,
    };
  });
}

/** Such as `30 cases · 4 unreviewed`. */
export function labelCounts(labels: readonly CaseLabel[]): string {
  if (labels.length === 0) return 'no cases yet';
  const open = Object.entries({
    unreviewed: labels.filter(({ reviewed }) => !reviewed).length,
    'model-labelled': labels.filter(({ modelLabelled }) => modelLabelled).length,
  }).flatMap(([word, amount]) => (amount > 0 ? `${amount} ${word}` : []));
  return `${count(labels.length, 'case')} · ${open.join(' · ') || 'all reviewed'}`;
}
