import type { Grading, RecordedInput } from '../../records/input.js';
import type { Tuning } from '../../records/provider.js';

/** Below this size, reasoned grading is near chance, and direct grading needs worked examples. */
export const smallestLean = 3e9;
/** Below this size, direct grading is several times as fast as reasoned, and about as accurate overall. */
const smallestReasoner = 5.5e9;

/** How a judge is asked when nobody has said. Only a model that runs locally tells its size. */
export function defaultGrading(
  parameters: number | undefined,
  { image }: RecordedInput,
  { reasoningEffort = 'none' }: Tuning = {},
): Grading {
  if (parameters === undefined || parameters >= smallestReasoner) return 'reasoned';
  if (parameters < smallestLean) return 'direct';
  // Direct grading of pictures has not been measured, and one token leaves no room to think.
  return image === undefined && reasoningEffort === 'none' ? 'direct' : 'reasoned';
}
