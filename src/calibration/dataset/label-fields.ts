import { type Node, parse, parseTree } from 'jsonc-parser';
import type { TextEdit } from '../../records/dataset.js';
import { type DatasetText, fieldsOf } from './case-tree.js';
import { applyTextEdits, endOf, indentAt, lineBreakOf, removalOf } from './edit.js';

/** What a person gives. The fields of a group are undone, and carried over, all together or not at all. */
export const labelGroups = [['expected', 'reviewed', 'requirements'], ['note']] as const;
type LabelField = (typeof labelGroups)[number][number];

/** Those fields of one case, each as its JSON text. */
export type LabelFields = Partial<Record<LabelField, string>>;

export function labelFieldsOf(source: DatasetText, node: Node): LabelFields {
  const fields = fieldsOf(source, node);
  return Object.fromEntries(
    labelGroups.flat().flatMap((field) => {
      const value = fields.get(field);
      return value ? [[field, source.text.slice(value.offset, endOf(value))]] : [];
    }),
  );
}

/** Whether the two say the same in these fields, however they are laid out. */
export function agreeIn(fields: readonly LabelField[], one: LabelFields, other: LabelFields): boolean {
  const meaningOf = (text: string = 'null'): string => JSON.stringify(parse(text));
  return fields.every((field) => meaningOf(one[field]) === meaningOf(other[field]));
}

/** The edit that gives these fields of a case the texts in `wanted`, and removes those that it lacks. */
export function setFields(
  source: DatasetText,
  node: Node,
  fields: readonly LabelField[],
  wanted: LabelFields,
): TextEdit[] {
  const before = source.text.slice(node.offset, endOf(node));
  let text = before;
  // One at a time, since neighbours that are both removed can share a comma.
  for (const field of fields)
    text = applyTextEdits(text, fieldEdits({ ...source, text }, field, wanted[field]));
  return text === before ? [] : [narrowed(node.offset, before, text)];
}

/** Leaves out what both texts start and end with, where an editor's cursor may stand. */
function narrowed(offset: number, before: string, after: string): TextEdit {
  // By whole characters and line breaks, which an editor cannot split.
  const partsOf = (text: string): string[] => text.match(/\r\n|./gsu) ?? [];
  const [old, next] = [partsOf(before), partsOf(after)];
  const most = Math.min(old.length, next.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === next[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === next.at(-1 - tail)) tail++;
  const middleOf = (parts: string[]): string => parts.slice(head, parts.length - tail).join('');
  return {
    offset: offset + old.slice(0, head).join('').length,
    length: middleOf(old).length,
    content: middleOf(next),
  };
}

function fieldEdits(oneCase: DatasetText, field: LabelField, content: string | undefined): TextEdit[] {
  const { text } = oneCase;
  const fields = fieldsOf(oneCase, parseTree(text, [], { allowTrailingComma: true }) as Node);
  const old = fields.get(field);
  if (content === undefined) return old ? removalOf(text, old.parent as Node) : [];
  if (old) return [{ offset: old.offset, length: old.length, content }];
  // New fields go before `input`, which every case has, so that no other line gains or loses a comma.
  const { offset } = fields.get('input')?.parent as Node;
  const indent = indentAt(text, offset);
  const gap = indent === undefined ? ' ' : lineBreakOf(text) + indent;
  return [{ offset, length: 0, content: `"${field}": ${content},${gap}` }];
}
