const bullet = /^\s*(?:[-*•–+]|\(?(\d+)[.)]|\(?[a-z]\))\s+(?:\[[ x]\]\s+)?(\S.*)$/i;
const sentenceEnd = /[.!?。]$/;
const pointer = /\b(?:following|these|those|them|below|above|none)\b/i;
const denial = /\b(?:not|never|none|no|avoids?|without)\b|n['’]t\b/i;
/** A heading with one of these is about the items together, as in "At most one of these:" or "In this order:". */
const jointly =
  /\b(?:either|one|two|three|four|five|some|most|least|several|half|only|order|sequence|together|\d+)\b/i;
/** "Things to avoid." is about what follows it, while "Slang is forbidden." stands alone. */
const endsInBan =
  /^(?!.*(?<!that |which )\b(?:is|are)\b).*\b(?:avoid|forbidden|prohibited|banned|(?:not |dis)allowed|must not)\.$/i;
const markdownHeading = /^#+\s|^(\*\*|__).*\1$/;
const alternative = /^or\b|\bor$/i;

interface Line {
  indent: number;
  isItem: boolean;
  /** Without its bullet. */
  text: string;
}

/**
 * The requirements of a rubric written as a list, or nothing if it is prose. A heading such as "Must not:"
 * is repeated on each of its items, and a list whose items mean nothing alone stays one requirement.
 */
export function writtenListOf(rubric: string): string[] | undefined {
  const lines = linesOf(rubric);
  if (!lines.some(({ isItem }) => isItem)) return undefined;
  const requirements: string[] = [];
  let heading = '';
  for (const [index, { isItem, text }] of lines.entries()) {
    const leadsList = !isItem && lines[index + 1]?.isItem === true;
    const isHeading =
      leadsList &&
      (!sentenceEnd.test(text) || [pointer, endsInBan, /\bany\b/i].some((word) => word.test(text)));
    const needsOtherLines = isHeading
      ? bindsItems(text)
      : text.endsWith(':') || (!isItem && (pointer.test(text) || markdownHeading.test(text)));
    if (needsOtherLines || alternative.test(text)) return [rubric.trim()];
    if (!isItem) heading = isHeading ? text : '';
    if (!isHeading) requirements.push(`${heading} ${text}`.trim());
  }
  return requirements;
}

/** "Any of these" is a choice and "not all of these" is one too, while "not any" and "all" hold for each item. */
function bindsItems(heading: string): boolean {
  return jointly.test(heading) || (denial.test(heading) ? /\b(?:all|both)\b/i : /\bany\b/i).test(heading);
}

/** The lines, with each wrapped line and nested item joined to the one that it continues. */
function linesOf(rubric: string): Line[] {
  const lines: Line[] = [];
  let items = 0;
  for (const raw of rubric.split(/\r\n|\r|\n/)) {
    const written = raw.trim();
    if (written === '') continue;
    const [, number = 0, item] = bullet.exec(written) ?? [];
    // A number that no count of the items has reached is a price or a date at the start of a line.
    const isItem = item !== undefined && Number(number) <= items + 1;
    if (isItem) items++;
    const line = { indent: raw.search(/\S/), isItem, text: isItem ? item : written };
    const last = lines.at(-1);
    if (last && items === 2 && lines.length === 1 && wasTrimmed(last, line)) last.indent = line.indent;
    if (last && continues(last, line)) last.text += ` ${written}`;
    else lines.push(line);
  }
  return lines;
}

/** Trimming an indented template literal leaves its first item alone at the margin. */
function wasTrimmed(first: Line, second: Line): boolean {
  const leads = first.text.endsWith(':') || [denial, pointer, jointly].some((word) => word.test(first.text));
  return first.isItem && first.indent === 0 && !leads && second.isItem && /^\p{Lu}/u.test(second.text);
}

function continues(last: Line, line: Line): boolean {
  if (last.isItem && line.indent > last.indent) return true;
  const isWrapped = /^[\p{Ll}\p{N}\p{Sc}]/u.test(line.text) && !/[.!?。:]$/.test(last.text);
  // In a list written in lower case, "must not:" opens the next group.
  return !line.isItem && isWrapped && !(last.isItem && line.text.endsWith(':'));
}
