import { sentencesOf } from './sentences.js';

const listItem = /^\s*(?:[-*•–+]|(\d+)[.)])\s/;
/** A line whose words end in a colon, a Markdown heading, or a line in bold. */
const heading = /[:：][^\p{L}\p{N}:：]*$|^#+ |^(\*\*|__)[^*_]+\1$/u;
/** What stands under a heading or a table's first row. */
const underline = /^[\s|:]*[-=]{3}[\s|:=-]*$/;
/** Rules and code fences are not worth a question. */
const layout = /^[\s`~|:=*_#>-]*$/;
const sentenceEnd = /\p{Sentence_Terminal}[*_]{0,2}$/u;
/** It is repeated on each item, so its length is multiplied. */
const longestLeadIn = 1000;

/** At one indent, each of these stands under those before it. */
const kinds = ['prose', 'bare item', 'numbered item', 'bullet'] as const;

interface Line {
  text: string;
  kind: (typeof kinds)[number];
  isHeading: boolean;
  /** A lead-in governs the deeper lines after it. Prose at the margin is at 0, and Markdown headings are below that. */
  depth: number;
}

/**
 * The sentences of a reply, each of which the sources must support. An item of a list carries the lines that lead
 * into it, since under "Not allowed:" a bare "Dogs" would be supported by a source that allows them.
 */
export function statementsOf(reply: string): string[] {
  const lines = readLines(reply);
  const statements: string[] = [];
  let leadIns: Pick<Line, 'text' | 'depth'>[] = [];
  for (const [place, line] of lines.entries()) {
    const { depth } = line;
    const isLedInto = leadsInto(lines[place - 1], line);
    if (!isLedInto) leadIns = leadIns.filter((leadIn) => leadIn.depth < depth);
    const leads = leadsInto(line, lines[place + 1]);
    const above = depth === 0 && !leads && !isLedInto ? '' : (leadIns.at(-1)?.text ?? '');
    const sentences = sentencesOf(line.text).filter((sentence) => !layout.test(sentence));
    const last = sentences.at(-1) ?? '';
    if (leads && above.length + last.length <= longestLeadIn) {
      leadIns.push({ text: `${above}${last}\n`, depth });
      // A whole sentence is checked alone too, since a true item beside it could carry it past a small judge.
      if (!sentenceEnd.test(last)) sentences.pop();
    }
    for (const sentence of sentences) statements.push(above + sentence);
  }
  // A reply of nothing but layout is still judged.
  return statements.length > 0 ? statements : [reply.trim()];
}

function leadsInto(line: Line | undefined, next: Line | undefined): boolean {
  if (!line || !next) return false;
  if (next.depth > line.depth) return line.isHeading || next.isHeading || next.kind !== 'prose';
  return next.depth === line.depth && next.depth >= 0 && next.kind === 'prose' && line.isHeading;
}

function readLines(reply: string): Line[] {
  const lines: Line[] = [];
  const written = reply.split(/\r\n|[\r\n]/);
  for (const [place, text] of written.entries()) {
    if (layout.test(text)) continue;
    const last = lines.at(-1);
    const isHeading = heading.test(text.trim()) || underline.test(written[place + 1] ?? '');
    // A page's `innerText` has no bullets, so the paragraph under a heading may be its list.
    const isBare = last?.isHeading || (last?.kind === 'bare item' && /\S/.test(written[place - 1] ?? ''));
    const [marker, number] = listItem.exec(text) ?? [];
    const kind = number ? 'numbered item' : marker ? 'bullet' : isBare && !isHeading ? 'bare item' : 'prose';
    const level = /^#{1,6}(?= )/.exec(text)?.[0].length;
    const depth = level ? level - 7 : text.search(/\S/) * kinds.length + kinds.indexOf(kind);
    lines.push({ text, kind, isHeading, depth });
  }
  return lines;
}
