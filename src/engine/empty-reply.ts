import { exchangeOf } from '../records/exchange.js';
import type { RecordedInput } from '../records/input.js';
import type { Verdict } from '../records/verdict.js';

/** A turn that only called tools did something, and a screenshot needs no words. */
export function isEmpty(input: RecordedInput): boolean {
  const { response } = exchangeOf(input);
  if (!response || /[^\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/u.test(response.content)) return false;
  const needsWords = input.context !== undefined || input.referenceAnswer !== undefined;
  return needsWords || (!response.toolCalls?.length && input.image === undefined);
}

/** An empty reply would meet every ban, so it fails with no call. */
export function emptyVerdict(input: RecordedInput): Verdict {
  const why = 'The response is empty.';
  const requirements = Array.isArray(input.rubric) ? input.rubric : [input.rubric ?? 'Gives a response.'];
  return {
    pass: false,
    score: 0,
    reasoning: why,
    criteria: requirements.map((criterion) => ({ criterion, kind: 'requirement', met: false, why })),
    votes: [],
    cost: { calls: 0, ms: 0 },
    judge: 'no judge',
    certainty: 1,
    input,
  };
}
