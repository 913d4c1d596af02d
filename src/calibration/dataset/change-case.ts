import { type CaseRef, findCase } from '../../records/case-ref.js';
import { type CaseChange, labelOf, type TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import { describeIssues } from '../../records/issues.js';
import { type DatasetText, invalidAt } from './case-tree.js';
import { removalOf } from './edit.js';
import { agreeIn, type LabelFields, labelFieldsOf, labelGroups, setFields } from './label-fields.js';
import { type NamedCase, namedCases } from './named-cases.js';
import { inKeepingWith, settledBy } from './requirement-labels.js';
import { isModelLabelled, isReviewed, type WrittenCase, writtenCaseSchema } from './written-case.js';

/** What a change did to a case, which is all that it takes to undo it. */
export interface Changed {
  ref: CaseRef;
  /** Absent if the change added the case. */
  before?: LabelFields;
  after: LabelFields;
}

/** Edits to a dataset's text. `changed` is absent if there are none. */
export interface ChangeEdits {
  edits: TextEdit[];
  changed?: Changed;
}

/** The one way in which a label or a note is given: as a change to the case that was seen, wherever it stands by now. */
export function changeCase(source: DatasetText, ref: CaseRef, change: CaseChange): ChangeEdits {
  return changeNamed(source, caseNamed(source, ref), change);
}

/** The inverse of a change. It leaves the rest of the file as it now is, and never takes back somebody else's label. */
export function undoChange(source: DatasetText, { ref, before, after }: Changed): ChangeEdits {
  const { node } = caseNamed(source, ref);
  const fields = labelGroups.filter((group) => !before || !agreeIn(group, before, after)).flat();
  if (!agreeIn(fields, labelFieldsOf(source, node), after))
    throw invalidAt(source, node, 'that case has been changed again since, so it was left as it is.');
  return { edits: before ? setFields(source, node, fields, before) : removalOf(source.text, node) };
}

/** Confirms every drafted label, but for one that the person's own requirement labels speak against. */
export function confirmAll(source: DatasetText): { edits: TextEdit[]; confirmed: number } {
  const edits = namedCases(source).flatMap((named) => {
    const written = writtenCaseSchema.safeParse(named.value).data;
    if (!written || isReviewed(written)) return [];
    if (settledBy(written.requirements ?? [], written) === !written.expected) return [];
    return changeNamed(source, named, { expected: labelOf({ pass: written.expected }) }).edits;
  });
  return { edits, confirmed: edits.length };
}

function caseNamed(source: DatasetText, ref: CaseRef): NamedCase {
  const named = findCase(namedCases(source), ref);
  if (named) return named;
  throw new JudgeError(
    'INVALID_DATASET',
    `That case is gone from ${source.file}, or has just been edited or copied, so nothing was changed.`,
  );
}

function changeNamed(source: DatasetText, { ref, node, value }: NamedCase, change: CaseChange): ChangeEdits {
  const { data: written, error } = writtenCaseSchema.safeParse(value);
  if (error) throw invalidAt(source, node, `${describeIssues(error)}.`);
  const before = labelFieldsOf(source, node);
  const after = fieldsAfter(change, written, before, isModelLabelled(written, node));
  const edits = setFields(source, node, labelGroups.flat(), after);
  return { edits, changed: edits.length > 0 ? { ref, before, after } : undefined };
}

function fieldsAfter(
  { expected, requirement, note }: CaseChange,
  written: WrittenCase,
  before: LabelFields,
  byModel: boolean,
): LabelFields {
  const after = { ...before };
  const had = written.requirements ?? [];
  let requirements = had;
  let pass = expected && expected === 'pass';
  // A label and its requirement labels never contradict each other: what was said last holds.
  if (requirement && Array.isArray(written.input.rubric)) {
    requirements = written.input.rubric.map((_, item) =>
      item === requirement.item ? requirement.met : (had[item] ?? null),
    );
    if (isReviewed(written) && settledBy(requirements, written) === !written.expected)
      pass ??= !written.expected;
  }
  if (pass !== undefined) {
    requirements = inKeepingWith(pass, requirements, written);
    const isBoolean = before.expected === String(written.expected);
    if (pass !== written.expected) after.expected = JSON.stringify(isBoolean ? pass : labelOf({ pass }));
    if (!written.reviewed && (before.reviewed || typeof written.judgeSaid === 'boolean' || byModel))
      after.reviewed = 'true';
  }
  if (requirements.join() !== had.join()) {
    const hasAny = requirements.some((met) => met !== null);
    after.requirements = hasAny ? `[${requirements.map(String).join(', ')}]` : undefined;
  }
  if (note !== undefined && note !== (written.note ?? ''))
    after.note = note ? JSON.stringify(note) : undefined;
  return after;
}
