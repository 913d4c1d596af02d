import { type Node, stripComments } from 'jsonc-parser';
import type { CaseDraft, TextEdit } from '../../records/dataset.js';
import { caseListOf, type DatasetText } from './case-tree.js';

/** The edits that remove a field or a case, with its comma. Comments around it stay. */
export function removalOf(text: string, member: Node): TextEdit[] {
  const parent = member.parent as Node;
  const members = parent.children as Node[];
  const [previous, next] = [-1, 1].map((step) => members[members.indexOf(member) + step]);
  const cut = (from: number, to: number): TextEdit => ({ offset: from, length: to - from, content: '' });
  const commaIn = (from: number, to: number): TextEdit[] => {
    const at = stripComments(text.slice(from, to), ' ').indexOf(',');
    return at < 0 ? [] : [cut(from + at, from + at + 1)];
  };
  const end = endOf(member);
  const tail = text.slice(end, next?.offset ?? endOf(parent) - 1);
  if (next && tail.trim() === ',') return [cut(member.offset, next.offset)];
  const leadStart = previous ? endOf(previous) : parent.offset + 1;
  const lead = text.slice(leadStart, member.offset);
  // The line break after a line comment can go only if another follows.
  const keepsLead = lead.includes('//') && !/^,?[\r\n]/.test(tail);
  const own = commaIn(end, end + tail.length);
  return [
    cut(keepsLead ? member.offset : leadStart + lead.trimEnd().length, end),
    ...(own.length > 0 ? own : commaIn(leadStart, member.offset)),
  ];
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

export function endOf({ offset, length }: Node): number {
  return offset + length;
}

export function lineBreakOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
}

/** The white space before `offset`, if nothing else stands before it on its line. */
export function indentAt(text: string, offset: number): string | undefined {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return /[\r\n]/.test(text[start - 1] ?? '\n') ? text.slice(start, offset) : undefined;
}
