import type { Image, JudgeOptions } from '../records/input.js';

/** The judge's matchers, as they are called on `expect(input)`. Each must be awaited. */
export interface JudgeMatchers {
  /** Passes when every requirement is met, or when the score reaches `minScore`. Takes an input or a finished verdict. */
  toPassRubric(options?: JudgeOptions): Promise<void>;
  /** Passes when the score, 0 to 100, reaches `minScore`. Takes an input or a finished verdict. */
  toScoreAtLeast(minScore: number, options?: Omit<JudgeOptions, 'minScore'>): Promise<void>;
  /** Passes when `context` supports every factual claim in the response. */
  toBeGroundedIn(context: string | readonly string[], options?: JudgeOptions): Promise<void>;
  /** Compares `image` with a reference (a Buffer, data URI or image path), or judges it by a visual rubric. */
  toMatchImage(referenceOrRubric: Image | readonly string[], options?: JudgeOptions): Promise<void>;
}

/** The matchers as `expect.extend` takes them. */
export type MatcherFunctions<State> = {
  [Name in keyof JudgeMatchers]: (
    this: State,
    received: unknown,
    ...args: Parameters<JudgeMatchers[Name]>
  ) => Promise<MatcherResult>;
};

/** What all three runners take from a matcher. */
export interface MatcherResult {
  pass: boolean;
  message: () => string;
}
