import { quoteFinder, type TextRange } from '../../src/records/quotes.js';
import type { Criterion } from '../../src/records/verdict.js';

/** A stretch of the material that a checklist item rests on. */
export interface Mark extends TextRange {
  /** The item's place in the checklist, from 0. */
  item: number;
  met: boolean;
}

/** The texts of the material, each under a name for its place on the page. */
export interface Places {
  /** Each piece of the reply. */
  reply: ReadonlyMap<string, string>;
  sources: readonly string[];
  others: ReadonlyMap<string, string>;
}

interface Searchable {
  place: string;
  find: (quote: string) => TextRange[];
}

const searchable = ([place, text]: [string, string]): Searchable => ({ place, find: quoteFinder(text) });

/** Finds where each quote stands, and each grounding statement that the sources do not support. */
export function marksOf(criteria: readonly Criterion[], places: Places): Map<string, Mark[]> {
  const marks = new Map<string, Mark[]>();
  const response = [...places.reply].map(searchable);
  const sources = places.sources.map((text, index) => searchable([`source ${index}`, text]));
  const others = [...places.others].map(searchable);
  criteria.forEach(({ criterion, kind, quote, met, noClaim }, item) => {
    if (noClaim) return;
    const markFirst = (candidates: Searchable[], words: string): void => {
      for (const { place, find } of candidates) {
        const found = find(words).map((range) => ({ ...range, item, met }));
        if (found.length > 0) return void marks.set(place, [...(marks.get(place) ?? []), ...found]);
      }
    };
    const isStatement = kind
      ? kind === 'statement'
      : sources.length > 0 && response.some(({ find }) => find(criterion).length > 0);
    // The lines before a statement's last only lead into it.
    if (isStatement) markFirst(response, criterion.slice(criterion.lastIndexOf('\n') + 1));
    if (quote?.found) markFirst(isStatement ? sources : [...response, ...others, ...sources], quote.text);
  });
  return marks;
}

/** A run of text over which the same marks hold. */
export interface Segment {
  text: string;
  marks: Mark[];
  /** The items whose marks end here. */
  ending: number[];
}

/** Cuts a text wherever a mark starts or ends, since quotes can overlap. */
export function segmentsOf(text: string, marks: readonly Mark[]): Segment[] {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(1).map((end, index) => {
    const start = cuts[index] as number;
    const over = marks.filter((mark) => mark.start <= start && mark.end >= end);
    const ending = over.filter((mark) => mark.end === end).map(({ item }) => item);
    return { text: text.slice(start, end), marks: over, ending };
  });
}
