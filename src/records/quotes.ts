/** A stretch of text, as offsets. */
export interface TextRange {
  start: number;
  end: number;
}

/** A number, a word, or one sign or letter of a script that has no spaces between its words. */
const units = /(\p{N}+(?:[.,:]\p{N}+)*)|(\p{LC}[\p{LC}\p{M}]*)|[\p{L}\p{M}\p{Sc}\p{So}%]/gu;

/** A text with all that models retype freely taken out: case, spacing, punctuation and markup. */
interface Wording {
  letters: string;
  /** For each unit, where it ends in `letters` and where it stands in the text. */
  units: (TextRange & { upTo: number })[];
}

function readWording(text: string): Wording {
  const wording: Wording = { letters: '', units: [] };
  for (const { 0: unit, 1: number, 2: word, index } of text.matchAll(units)) {
    // The marks keep "2 days" from being found in "12 days", "available" in "unavailable", and "six" in "sixty".
    wording.letters += number ? `#${number};` : word ? ` ${word.toLowerCase().normalize()};` : unit;
    wording.units.push({ start: index, end: index + unit.length, upTo: wording.letters.length });
  }
  return wording;
}

/** Whether a judge's quote holds no words, as when it is blank or only dots. */
export function isBlankQuote(quote: string): boolean {
  return quote.search(units) < 0;
}

/**
 * Makes the function that tells where a judge's quote stands in `text`, or nothing if any piece of it does not.
 * A quote may skip words with an ellipsis.
 */
export function quoteFinder(text: string): (quote: string) => TextRange[] {
  let wording: Wording | undefined;
  return (quote) => {
    const { letters, units } = (wording ??= readWording(text));
    const ranges: TextRange[] = [];
    let from = 0;
    let next = 0;
    const unitAt = (offset: number): TextRange => {
      while ((units[next]?.upTo ?? Infinity) <= offset) next++;
      return units[next] as TextRange;
    };
    for (const piece of quote.split(/…|\.{3}/)) {
      const wanted = readWording(piece).letters;
      if (wanted === '') continue;
      const at = letters.indexOf(wanted, from);
      if (at < 0) return [];
      from = at + wanted.length;
      ranges.push({ start: unitAt(at).start, end: unitAt(from - 1).end });
    }
    return ranges;
  };
}
