import type { Trial } from '../../records/report.js';
import type { AssertionResult } from '../../records/result.js';

/** The last trial of each result. It is in no file, and goes when the result is replaced. */
export const trials: WeakMap<AssertionResult, Trial> = new WeakMap();
