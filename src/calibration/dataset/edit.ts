import { getNodeValue, type Node, stripComments } from 'jsonc-parser';
import type { CaseDraft, Label, TextEdit } from '../../records/dataset.js';
import { JudgeError } from '../../records/errors.js';
import { caseListOf, type DatasetText, fieldsOf } from './case-tree.js';
import { isReviewed, writtenCaseSchema } from './written-case.js';

/** What a person can change about a case. Whatever is left out stays as it is. */
export interface CaseChange {
  /** Also confirms the case. */
  expected?: Label;
  /** Confirms the label that the case has. */
  reviewed?: true;
  /** An empty note removes it. */
  note?: string;
  /** One per rubric item. */
  requirements?: readonly (boolean | null)[];
}

/** The edits that change the case at `index`. Text with a syntax error is refused. */
export function changeCase(source: DatasetText, index: number, change: CaseChange): TextEdit[] {
  const node = caseListOf(source).children?.[index];
  if (!node || !fieldsOf(source, node).has('input')) {
    throw new JudgeError('INVALID_DATASET', `${source.file} has no case ${index + 1} with an "input".`);
  }
  return editsOf(source, node, change);
}

/** The edits that confirm every unreviewed label as it stands. */
export function confirmAll(source: DatasetText): TextEdit[] {
  return (caseListOf(source).children ?? []).flatMap((node) => {
    const written = writtenCaseSchema.safeParse(getNodeValue(node)).data;
    return written && !isReviewed(written) ? editsOf(source, node, { reviewed: true }) : [];
  });
}

function editsOf(
  source: DatasetText,
  node: Node,
  { expected, reviewed, note, requirements }: CaseChange,
): TextEdit[] {
  const { text } = source;
  const fields = fieldsOf(source, node);
  const values = new Map<string, string>();
  if (expected) {
    values.set(
      'expected',
      JSON.stringify(fields.get('expected')?.type === 'boolean' ? expected === 'pass' : expected),
    );
  }
  if ((expected ?? reviewed) && (fields.has('reviewed') || fields.has('judgeSaid')))
    values.set('reviewed', 'true');
  if (requirements) values.set('requirements', `[${requirements.map(String).join(', ')}]`);
  if (note || (note === '' && fields.has('note'))) values.set('note', JSON.stringify(note));

  const edits: TextEdit[] = [];
  // New fields go before `input`, which every case has, so that no other line gains or loses a comma.
  const anchor = (fields.get('input')?.parent as Node).offset;
  const indent = indentAt(text, anchor);
  const gap = indent === undefined ? ' ' : lineBreakOf(text) + indent;
  let added = '';
  for (const [field, content] of values) {
    const old = fields.get(field);
    if (!old) added += `"${field}": ${content},${gap}`;
    else if (content === '""') edits.push(removal(text, old));
    else if (content !== text.slice(old.offset, endOf(old)))
      edits.push({ offset: old.offset, length: old.length, content });
  }
  if (added) edits.push({ offset: anchor, length: 0, content: added });
  return edits.sort((a, b) => a.offset - b.offset);
}

/** Removes a field with its comma. Where a comment stands in the way, it is emptied instead. */
function removal(text: string, value: Node): TextEdit {
  const { offset } = value.parent as Node;
  const after = /^\s*,\s*/.exec(text.slice(endOf(value)));
  return after
    ? { offset, length: endOf(value) + after[0].length - offset, content: '' }
    : { offset: value.offset, length: value.length, content: '""' };
}

/** The edits that add cases after the last, laid out as the file is. Blank text becomes a new dataset. */
export function appendCases(source: DatasetText, drafts: readonly CaseDraft[]): TextEdit[] {
  const { text } = source;
  if (drafts.length === 0) return [];
  if (text.trim() === '') {
    return [{ offset: 0, length: text.length, content: `${JSON.stringify({ cases: drafts }, null, 2)}\n` }];
  }
  const list = caseListOf(source);
  const last = list.children?.at(-1);
  const lineBreak = lineBreakOf(text);
  const step = /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? '  ';
  const outer = indentAt(text, (list.parent ?? list).offset) ?? '';
  const newLine = lineBreak + ((last && indentAt(text, last.offset)) ?? outer + step);
  const isOneLiner = last && !/[\r\n]/.test(text.slice(last.offset, endOf(last)));
  const added = drafts
    .map((draft) => newLine + JSON.stringify(draft, null, isOneLiner ? '' : step).replaceAll('\n', newLine))
    .join(',');

  // Comments after the last case stay with it.
  const tailStart = last ? endOf(last) : list.offset + 1;
  const tail = text.slice(tailStart, endOf(list) - 1);
  const offset = tailStart + tail.trimEnd().length;
  const hasTrailingComma = stripComments(tail).includes(',');
  const closing = /[\r\n]/.test(tail.slice(offset - tailStart)) ? '' : lineBreak + outer;
  const content = added + (hasTrailingComma ? ',' : '') + closing;
  if (!last || hasTrailingComma) return [{ offset, length: 0, content }];
  if (offset === tailStart) return [{ offset, length: 0, content: `,${content}` }];
  return [
    { offset: tailStart, length: 0, content: ',' },
    { offset, length: 0, content },
  ];
}

/** The text after its edits. The JSON library's own `applyEdits` copies the whole text once for each. */
export function applyTextEdits(text: string, edits: readonly TextEdit[]): string {
  let done = 0;
  let edited = '';
  for (const { offset, length, content } of edits.toSorted((a, b) => a.offset - b.offset)) {
    edited += text.slice(done, offset) + content;
    done = offset + length;
  }
  return edited + text.slice(done);
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function lineBreakOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
}

/** The white space before `offset`, if nothing else stands before it on its line. */
function indentAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return /[\r\n]/.test(text[start - 1] ?? '\n') ? text.slice(start, offset) : undefined;
}
