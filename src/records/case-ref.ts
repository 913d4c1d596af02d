/**
 * Names a case as somebody saw it, wherever it stands later and however it is labelled. It is four marks, from the
 * surest to the loosest, of which one that two cases of the file would share is left blank.
 */
export type CaseRef = string;

/** The first three marks all cover the case's input. The last is only its id and name. */
const marksOfInput = 3;

/** The case that was seen, unless it is gone, has another input, or cannot be told from a copy of it. */
export function findCase<Case extends { ref: CaseRef }>(
  cases: readonly Case[],
  ref: CaseRef,
): Case | undefined {
  return byMarks(cases, ref.split('.').slice(0, marksOfInput));
}

/** `findCase` for a page, which stays with a case whose input is edited, and shows it as it now is. */
export function followCase<Case extends { ref: CaseRef }>(
  cases: readonly Case[],
  ref: CaseRef,
): Case | undefined {
  return byMarks(cases, ref.split('.'));
}

function byMarks<Case extends { ref: CaseRef }>(cases: readonly Case[], marks: string[]): Case | undefined {
  for (const mark of marks.filter(Boolean)) {
    const found = cases.find(({ ref }) => ref.includes(mark));
    if (found) return found;
  }
  return undefined;
}
