import { scoreOf } from '../../engine/score.js';
import type { WrittenCase } from './written-case.js';

/** A label per rubric item, or `null` where the item has none. */
export type RequirementLabels = (boolean | null)[];

/** Whether the case passes, if these labels settle that whatever is true of the rest. */
export function settledBy(requirements: RequirementLabels, { input }: WrittenCase): boolean | undefined {
  if (requirements.length === 0) return undefined;
  const all = input.referenceImage ? [...requirements, null] : requirements;
  const passesIf = (unlabelled: boolean): boolean =>
    scoreOf(
      all.map((met) => ({ criterion: '', why: '', met: met ?? unlabelled })),
      Number(input.minScore ?? 100),
    ).pass;
  if (!passesIf(true)) return false;
  // A reply that meets its rubric can still fail on its sources.
  return passesIf(false) && !input.context ? true : undefined;
}

/** The labels without those that speak against a verdict. Which of them was wrong is not known, so none is turned round. */
export function inKeepingWith(
  pass: boolean,
  requirements: RequirementLabels,
  written: WrittenCase,
): RequirementLabels {
  return settledBy(requirements, written) === !pass
    ? requirements.map((met) => (met === pass ? met : null))
    : requirements;
}
