import { arrange } from '../records/exchange.js';
import { listOf, type RecordedInput } from '../records/input.js';
import { digest } from '../store/digest.js';

/** Stands for what a judge is shown. The input must be checked, so that images count by content and not by path. */
export function materialKey(input: RecordedInput): string {
  const { rubric, referenceAnswer, context, image, referenceImage, strict } = input;
  const bothOrders = Boolean(strict && referenceImage);
  const { before, question, last, later } = arrange(input);
  return digest(
    JSON.stringify([
      // Calibration runs store this key, so its form must not change.
      { earlier: [...before, ...question], response: last, later },
      rubric,
      referenceAnswer,
      listOf(context),
      image,
      referenceImage,
      bothOrders,
    ]),
  );
}

/** The fields of an input that say who judges it. */
export const judgeFields = ['model', 'jury', 'samples', 'tier'] as const;

/** An input that any judge can be measured on. */
export function withoutJudge({ model, jury, samples, tier, ...material }: RecordedInput): RecordedInput {
  return material;
}
