import { sentencesOf } from './sentences.js';

const listItem = /^\s*(?:[-*•–+]|\d+[.)])\s/;
/** A line that ends in a colon, a Markdown heading, or a line in bold. */
const heading = /[:：][*_]{0,2}$|^#+ |^(\*\*|__)[^*_]+\1$/;
/** Rules and code fences are not worth a question. */
const layout = /^[\s`~|:=*_#>-]*$/;
/** It is repeated on each item, so its length is multiplied. */
const longestLeadIn = 300;

interface LeadIn {
  text: string;
  /** It governs the items that are indented further. A line that is no item governs them all. */
  indent: number;
}

/**
 * The sentences of a reply, each of which the sources must support. An item of a list carries the lines that lead
 * into it, since under "Not allowed:" a bare "Dogs" would be supported by a source that allows them.
 */
export function statementsOf(reply: string): string[] {
  const lines = reply.split(/[\r\n]+/).filter((line) => !layout.test(line));
  const statements: string[] = [];
  let leadIns: LeadIn[] = [];
  for (const [place, line] of lines.entries()) {
    // An indented line that is no item goes on from one, and so stays in its list.
    const indent = /^\s/.test(line) ? line.search(/\S/) : indentOfItem(line);
    leadIns = leadIns.filter((leadIn) => leadIn.indent < indent);
    const sentences = sentencesOf(line).filter((sentence) => !layout.test(sentence));
    const last = sentences.at(-1) ?? '';
    const above = leadIns.at(-1)?.text ?? '';
    const opensList =
      indentOfItem(lines[place + 1] ?? '') > indent && (listItem.test(line) || heading.test(last));
    if (opensList && above.length + last.length <= longestLeadIn) {
      leadIns.push({ text: `${above}${sentences.pop()}\n`, indent });
    }
    for (const sentence of sentences) statements.push(above + sentence);
  }
  // A reply of nothing but layout is still judged.
  return statements.length > 0 ? statements : [reply.trim()];
}

/** How far a list's item is indented, or -1 for any other line. */
function indentOfItem(line: string): number {
  return listItem.test(line) ? line.search(/\S/) : -1;
}
