import { JudgeError } from './errors.js';

const limits = {
  material: { most: 2_000_000, unit: 'characters of text' },
  image: { most: 20 * 1024 * 1024, unit: 'bytes in an image' },
  requirements: { most: 500, unit: 'requirements and grounding statements' },
  votes: { most: 50, unit: 'votes (samples × jury)' },
};

/** Refuses input that is past one of the documented limits. */
export function assertWithinLimit(limit: keyof typeof limits, amount: number): void {
  const { most, unit } = limits[limit];
  if (amount <= most) return;
  throw new JudgeError(
    'LIMIT_EXCEEDED',
    `One judgement takes at most ${most.toLocaleString('en')} ${unit}, and this one has ${amount.toLocaleString('en')}. Split it into smaller assertions.`,
  );
}
