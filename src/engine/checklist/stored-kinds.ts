import type { Check } from '../../records/cache-entry.js';
import type { RecordedInput } from '../../records/input.js';
import type { Criterion } from '../../records/verdict.js';

/** Criteria that were stored with no kind get one. Statements come last, and are the reply's own words. */
export function withKinds(
  criteria: readonly Criterion[],
  { botResponse = '', conversation = [], context, referenceAnswer, rubric }: RecordedInput,
): (Criterion & Pick<Check, 'kind'>)[] {
  const said = [
    botResponse,
    ...conversation.flatMap(({ role, content }) => (role === 'assistant' ? content : [])),
  ];
  const isStatement = ({ kind, criterion }: Criterion): boolean =>
    !kind && context !== undefined && said.some((text) => text.includes(criterion));
  const firstStatement = criteria.findLastIndex((criterion) => !isStatement(criterion)) + 1;
  const firstKind = referenceAnswer !== undefined && rubric === undefined ? 'reference' : 'requirement';
  return criteria.map((criterion, index) => ({
    ...criterion,
    kind: criterion.kind ?? (index >= firstStatement ? 'statement' : index === 0 ? firstKind : 'requirement'),
  }));
}
