import { isDeepStrictEqual } from 'node:util';
import { type AssertionResult, editorRun, inputOf } from '../../records/result.js';

export function isFromEditor(result: Pick<AssertionResult, 'run'>): boolean {
  return result.run === editorRun;
}

/** The results made in the editor whose assertions a real run has since reached. */
export function supersededResults(results: readonly AssertionResult[]): AssertionResult[] {
  return results
    .filter(isFromEditor)
    .filter((early) =>
      results.some(
        (later) =>
          later.file === early.file &&
          later.at > (early.rejudgedAt ?? early.at) &&
          !isFromEditor(later) &&
          (later.title.at(-1) === early.title.at(-1) || isDeepStrictEqual(inputOf(later), inputOf(early))),
      ),
    );
}
