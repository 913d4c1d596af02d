import type { Check } from '../../records/cache-entry.js';
import { exchangeOf } from '../../records/exchange.js';
import type { RecordedInput } from '../../records/input.js';
import { assertWithinLimit } from '../../records/limits.js';
import { statementsOf } from './statements.js';

const sameAnswer = 'Gives the same answer as the reference answer, in substance.';
const sameImage = 'The image matches the reference image in content, layout and colour';

/** The checks that a reference answer, a reference image and sources add to the rubric's own. */
export function modeChecksOf(input: RecordedInput): Check[] {
  const checklist: Check[] = [];
  if (input.referenceAnswer !== undefined && input.rubric === undefined) {
    checklist.push({ kind: 'reference', text: sameAnswer });
  }
  if (input.referenceImage !== undefined) {
    const allowance =
      input.rubric === undefined ? '.' : ', apart from differences that the other requirements allow.';
    checklist.push({ kind: 'requirement', text: sameImage + allowance });
  }
  const statements =
    input.context === undefined ? [] : statementsOf(exchangeOf(input).response?.content ?? '');
  assertWithinLimit('requirements', checklist.length + statements.length);
  return [...checklist, ...statements.map((text): Check => ({ kind: 'statement', text }))];
}
