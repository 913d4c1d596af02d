import { getNodeValue, type Node } from 'jsonc-parser';
import type { CaseRef } from '../../records/case-ref.js';
import { digest } from '../../store/digest.js';
import { caseListOf, type DatasetText } from './case-tree.js';

/** An entry of a dataset's list, well-formed or not. */
export interface NamedCase {
  ref: CaseRef;
  /** Its id, name and input, and which of their exact copies it is. */
  copy: string;
  node: Node;
  value: unknown;
}

const markOf = (...parts: unknown[]): string => digest(JSON.stringify(parts)).slice(0, 12);

/** A dataset's entries, each with its name. It reads no image, and blank text has none. */
export function namedCases(source: DatasetText): NamedCase[] {
  if (source.text.trim() === '') return [];
  const bearers = new Map<string, number>();
  const marked = (caseListOf(source).children ?? []).map((node) => {
    const value: unknown = getNodeValue(node);
    const { id, name, input } = Object(value) as Record<string, unknown>;
    const seen = markOf(input);
    const whole = markOf('whole', id, name, seen);
    const looser = [markOf('renamed', id, seen), seen, id === undefined ? '' : markOf('edited', id, name)];
    const copy = `${whole} ${bearers.get(whole) ?? 0}`;
    for (const mark of [whole, ...looser]) bearers.set(mark, (bearers.get(mark) ?? 0) + 1);
    return { node, value, whole, looser, copy };
  });
  return marked.map(({ node, value, whole, looser, copy }) => {
    // Only their order tells exact copies apart, and it does so only while there are as many.
    const surest = markOf(copy, bearers.get(whole));
    const ref = [surest, ...looser.map((mark) => (bearers.get(mark) === 1 ? mark : ''))].join('.');
    return { ref, copy, node, value };
  });
}
