import { followCase } from '../../records/case-ref.js';
import type { CaseDraft, TextEdit } from '../../records/dataset.js';
import type { DatasetText } from './case-tree.js';
import { appendCases } from './edit.js';
import { agreeIn, labelFieldsOf, labelGroups, setFields } from './label-fields.js';
import { type NamedCase, namedCases } from './named-cases.js';
import { writtenCaseSchema } from './written-case.js';

/**
 * The edits that bring unsaved text up to date with the labels, notes and cases that reached the disk after it was
 * `opened`, so that saving it does not erase them. Where both changed the same label, the unsaved one stays.
 */
export function carryOver(unsaved: DatasetText, opened: string, onDisk: string): TextEdit[] {
  if (opened === onDisk) return [];
  const disk = { ...unsaved, text: onDisk };
  const inUnsaved = finderIn(unsaved);
  let base = { ...unsaved, text: opened };
  let inBase = inUnsaved;
  try {
    inBase = finderIn(base);
  } catch {
    // The text was opened to mend it. What was typed cannot be told apart, so every label on disk holds.
    base = unsaved;
  }
  const edits = new Map<NamedCase, TextEdit[]>();
  const added: CaseDraft[] = [];
  for (const named of namedCases(disk).filter(({ value }) => writtenCaseSchema.safeParse(value).success)) {
    const [was, mine] = [inBase(named), inUnsaved(named)];
    if (!was && !mine) added.push(named.value as CaseDraft);
    if (!was || !mine) continue;
    const [before, theirs] = [labelFieldsOf(base, was.node), labelFieldsOf(disk, named.node)];
    const fields = labelGroups
      .filter((group) => !agreeIn(group, before, theirs))
      .filter((group) => agreeIn(group, before, labelFieldsOf(unsaved, mine.node)));
    if (fields.length > 0) edits.set(mine, setFields(unsaved, mine.node, fields.flat(), theirs));
  }
  return [...[...edits.values()].flat(), ...appendCases(unsaved, added)];
}

/** Finds another text's case in this one. Exact copies are paired in their order, which loses none of their labels. */
function finderIn(source: DatasetText): (other: NamedCase) => NamedCase | undefined {
  const cases = namedCases(source);
  const byCopy = new Map(cases.map((named) => [named.copy, named]));
  // A harvest brings thousands of new cases, and each would be searched for in vain.
  const marks = new Set(cases.flatMap(({ ref }) => ref.split('.')).filter(Boolean));
  return ({ copy, ref }) =>
    byCopy.get(copy) ?? (ref.split('.').some((mark) => marks.has(mark)) ? followCase(cases, ref) : undefined);
}
