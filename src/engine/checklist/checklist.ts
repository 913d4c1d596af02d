import type { JudgeModel } from '../../providers/judge-model.js';
import type { Check } from '../../records/cache-entry.js';
import type { RecordedInput } from '../../records/input.js';
import { assertWithinLimit } from '../../records/limits.js';
import type { Judgement } from '../judgement.js';
import { modeChecksOf } from './mode-checks.js';
import { requirementsOf } from './rubric.js';

/** Everything that a judge is asked about an input. With no `splitters`, no model is called. */
export async function buildChecklist(
  input: RecordedInput,
  splitters: readonly JudgeModel[],
  judgement: Judgement,
): Promise<Check[]> {
  // These need no model, so a response with too many statements is refused before any call.
  const ofMode = modeChecksOf(input);
  const requirements =
    input.rubric === undefined ? [] : await requirementsOf(input.rubric, splitters, judgement);
  assertWithinLimit('requirements', requirements.length + ofMode.length);
  // The rubric's requirements come first, so that people's labels line up with them.
  return [...requirements.map((text): Check => ({ kind: 'requirement', text })), ...ofMode];
}
