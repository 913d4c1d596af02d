/** A stretch of text, as offsets. */
export interface TextRange {
  start: number;
  end: number;
}

/** Longer than any evidence needs, and short enough to compile as a pattern. */
const longestPiece = 2000;

/**
 * Where a judge's quote stands in a text, or nothing if any piece of it does not.
 * Models retype case, spacing and quotation marks freely, and skip words with an ellipsis.
 */
export function findQuote(text: string, quote: string): TextRange[] {
  const pieces = quote
    .split(/…|\.{3}/)
    .map((piece) => piece.replace(/^[\s"'“”‘’]+|[\s"'“”‘’.]+$/g, ''))
    .filter((piece) => piece !== '');
  const ranges: TextRange[] = [];
  for (const piece of pieces) {
    const range = findPiece(text, piece, ranges.at(-1)?.end ?? 0);
    if (!range) return [];
    ranges.push(range);
  }
  return ranges;
}

function findPiece(text: string, piece: string, from: number): TextRange | undefined {
  const exact = text.indexOf(piece, from);
  if (exact >= 0) return { start: exact, end: exact + piece.length };
  if (piece.length > longestPiece) return undefined;
  const loose = piece
    .replace(/[.*+?^${}()|[\]\\]/g, '\\$&')
    .replace(/\s+/g, '\\s+')
    .replace(/["'“”‘’]/g, '["\'“”‘’]');
  const pattern = new RegExp(loose, 'gi');
  pattern.lastIndex = from;
  const match = pattern.exec(text);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}
