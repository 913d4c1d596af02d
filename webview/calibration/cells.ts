import type { CaseResult } from '../../src/records/calibration.js';
import { findCase } from '../../src/records/case-ref.js';

interface CellRule {
  title: string;
  one: string;
  holds: (result: CaseResult) => boolean;
}

const cell = (title: string, one: string, expected: string, actual: string): CellRule => ({
  title,
  one,
  holds: (result) => result.expected === expected && result.actual === actual,
});

/** The ways to pick cases: the four cells of the confusion matrix, and two more. */
export const cells = {
  truePass: cell('True passes', 'True pass', 'pass', 'pass'),
  falseFail: cell('False fails', 'False fail', 'pass', 'fail'),
  falsePass: cell('False passes', 'False pass', 'fail', 'pass'),
  trueFail: cell('True fails', 'True fail', 'fail', 'fail'),
  errors: { title: 'Errors', one: 'Error', holds: ({ actual }) => actual === 'error' },
  changed: {
    title: 'Changed',
    one: 'Changed case',
    holds: ({ actual, before }) => before !== undefined && actual !== 'error' && before !== actual,
  },
} satisfies Record<string, CellRule>;
export type Cell = keyof typeof cells;

/** Tells a case from the others of its run. */
export function caseId({ dataset, ref }: Pick<CaseResult, 'dataset' | 'ref'>): string {
  return `${dataset} ${ref}`;
}

/** The case that had this id, though it may have been renamed or moved since. */
export function caseWithId(results: readonly CaseResult[], id: string): CaseResult | undefined {
  const [dataset, ref = ''] = id.split(' ');
  return findCase(
    results.filter((result) => String(result.dataset) === dataset),
    ref,
  );
}
