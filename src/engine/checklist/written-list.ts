import { openingHeading, rulingHeading } from './plain-english.js';
import { separateSentences, standAlone } from './prose.js';

const bullet = /^([-*•–+]|\(?(\d+)[.)]|\(?[a-z]\))\s+(?:\[[ x]\]\s+)?(\S.*)$/i;
/** An item whose punctuation leads on to the next. */
const leadsOn = /[:：,，、;；…—–-][*_]{0,2}$|\.\.\.$|[,;] \p{Ll}{1,4}$|; \p{L}+$/u;
/** An item that is set like a heading: after a "#", or wholly in emphasis or brackets. */
const standsOut = /^#+ |^([*_]{1,3})[^*_]+\1[.!]?$|^\p{Ps}\P{Pe}+\p{Pe}$/u;
/** A flat list is its author's own cut, as an array is. This only honours one that says it is not. */
const namesOtherItems =
  /^(?:or|otherwise|unless)\b|\bor$|\b(?:the (?:following|above|below)|of these)\b[^:]{0,40}$/i;

interface Line {
  indent: number;
  followsBlankLine: boolean;
  /** The kind of bullet, which is empty on a line that is not an item. */
  marker: string;
  /** Its number, or 0. */
  number: number;
  /** Without its bullet. */
  text: string;
  written: string;
}

/** The lines above a run of items, and those items. */
interface Section {
  above: string[];
  items: Line[];
}

/**
 * The requirements of a rubric written as a list, or nothing if it is prose. A heading that is known to hold
 * for each item is repeated on each. Any other line outside the items may govern them, so all stays whole.
 */
export function writtenListOf(rubric: string): string[] | undefined {
  const lines = readLines(rubric);
  if (!lines.some(({ marker }) => marker)) return undefined;
  const sections = inSections(joinContinuations(withFirstIndent(lines))).map(cutSection);
  return sections.every((section) => section !== undefined) ? sections.flat() : [rubric.trim()];
}

function cutSection({ above, items }: Section, place: number): string[] | undefined {
  const heading = above.at(-1);
  const preamble = above.slice(0, -1);
  const texts = items.map(({ text }) => text);
  if (items.length === 0 || texts.some(mayGovernOthers)) return undefined;
  if (heading === undefined)
    return (isEven(items) && isOneCase(texts)) || areClauses(items) ? texts : undefined;
  const isKnown =
    rulingHeading.test(heading) || (place === 0 && above.length === 1 && openingHeading.test(heading));
  const isPreambleApart =
    preamble.every((line) => place === 0 && separateSentences(line)) && standAlone(preamble);
  if (!isKnown || !isPreambleApart || !isEven(items)) return undefined;
  return [...preamble, ...texts.map((text) => `${heading} ${text}`)];
}

function mayGovernOthers(item: string): boolean {
  return (
    [leadsOn, standsOut, namesOtherItems].some((sign) => sign.test(item)) ||
    (rulingHeading.test(item) && !standAlone([item]))
  );
}

/** Items that are set in two ways may be headings and their items, as "1. Must not" over "- Swear" is. */
function isEven(items: readonly Line[]): boolean {
  const isCounted = items.every(
    ({ number }, place) => place === 0 || number - 1 === items[place - 1]?.number,
  );
  const styles = items.map(
    ({ marker, indent, number, text }) => `${indent} ${marker} ${isCounted || number} ${/[!！]$/.test(text)}`,
  );
  const gaps = items.slice(1).map(({ followsBlankLine }) => followsBlankLine);
  return new Set(styles).size === 1 && new Set(gaps).size <= 1;
}

/** Clauses need no even layout. Their full stops prove nothing there, since a heading may end in one. */
function areClauses(items: readonly Line[]): boolean {
  // Beside a plus, a minus may mark what is unwanted.
  const isSigned = ['+', '-'].every((sign) => items.some(({ marker }) => marker === sign));
  return !isSigned && standAlone(items.map(({ text }) => text.replace(/\.$/, '')));
}

/** An item in capitals, or with a capital among items that have none, may be their heading. */
function isOneCase(items: readonly string[]): boolean {
  const cases = items.map((item) =>
    /^\p{Ll}+(?!\p{L})/u.test(item) ? 'lower' : /^\p{Lu}{2}\P{Ll}*$/u.test(item) ? 'upper' : 'sentence',
  );
  return new Set(cases.filter((_, place) => /^[\p{Lu}\p{Ll}]/u.test(items[place] ?? ''))).size <= 1;
}

function readLines(rubric: string): Line[] {
  let items = 0;
  return rubric.split(/\r\n|[\r\n\u2028\u2029]/).flatMap((raw, place, all) => {
    const written = raw.trim();
    if (written === '') return [];
    const followsBlankLine = all[place - 1]?.trim() === '';
    const line = {
      indent: raw.search(/\S/),
      followsBlankLine,
      marker: '',
      number: 0,
      text: written,
      written,
    };
    const [, marker = '', number = 0, text] = bullet.exec(written) ?? [];
    // A number that no count of the items has reached is a price or a date at the start of a line.
    if (text === undefined || Number(number) > items + 1) return line;
    items++;
    return {
      ...line,
      text,
      number: Number(number),
      marker: marker.replace(/[a-z]/, 'a').replace(/[A-Z]/, 'A').replace(/\d+/, '1'),
    };
  });
}

/** Trimming an indented template literal leaves its first item at the margin, where it looks like a parent. */
function withFirstIndent(lines: readonly Line[]): readonly Line[] {
  const [first, second] = lines;
  if (first?.indent !== 0 || first.marker !== second?.marker) return lines;
  const wasTrimmed = isEven(lines.slice(1)) && areClauses([first, second]);
  return wasTrimmed ? lines.with(0, { ...first, indent: second.indent }) : lines;
}

/** Joins each nested item and wrapped line to the line that it continues. */
function joinContinuations(lines: readonly Line[]): Line[] {
  const joined: Line[] = [];
  for (const [place, line] of lines.entries()) {
    const last = joined.at(-1);
    const isInside = last?.marker && line.indent > last.indent;
    const isMidSentence = /^[\p{Ll}\p{N}\p{Sc}]/u.test(line.text);
    const isUnfinished = / (?:the|of)$/.test(lines[place - 1]?.text ?? '');
    const continues = line.marker ? isInside : isMidSentence && (isInside || isUnfinished);
    if (last && continues) last.text += ` ${line.written}`;
    else joined.push({ ...line });
  }
  return joined;
}

function inSections(lines: readonly Line[]): Section[] {
  let section: Section = { above: [], items: [] };
  const sections = [section];
  for (const line of lines) {
    if (!line.marker && section.items.length > 0) sections.push((section = { above: [], items: [] }));
    if (line.marker) section.items.push(line);
    else section.above.push(line.text);
  }
  return sections;
}
