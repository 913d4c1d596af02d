const bullet = /^(\s*)(?:[-*•–+]|\(?\d+[.)]|\(?[a-z]\))\s+(?:\[[ x]\]\s+)?(\S.*)$/i;
/** Under a heading such as "Any of these:" the items are alternatives, which one requirement must hold together. */
const choiceHeading = /\b(?:any|either|one|two|three|some|most|least|\d+)\b.*:$/i;
const denial = /\b(?:not|never|none|no)\b/i;

/**
 * The requirements of a rubric written as a list, or nothing if it is prose.
 * A heading such as "Must not:" is repeated on each of its items, since they mean the opposite without it.
 */
export function writtenListOf(rubric: string): string[] | undefined {
  const lines = rubric.split(/\r\n|\r|\n/).filter((line) => line.trim() !== '');
  if (!lines.some((line) => bullet.test(line))) return undefined;
  const items: string[] = [];
  let heading = '';
  let open: { indent: number; takesBullets: boolean } | undefined;

  for (const [index, line] of lines.entries()) {
    const indent = line.search(/\S/);
    const item = bullet.exec(line)?.[2]?.trim();
    if (open && indent > open.indent && (item === undefined || open.takesBullets)) {
      items.push(`${items.pop()} ${line.trim()}`);
    } else if (item !== undefined) {
      items.push(`${heading} ${item}`.trim());
      open = { indent, takesBullets: item.endsWith(':') };
    } else {
      const text = line.trim();
      const leadsList = bullet.test(lines[index + 1] ?? '') && !/[.!?。]$/.test(text);
      if (leadsList && choiceHeading.test(text) && !denial.test(text)) return [rubric.trim()];
      // "Must not do the following." reads as a sentence, but its items still depend on it.
      heading =
        leadsList || (/\b(?:following|these|below)\b/i.test(text) && bullet.test(lines[index + 1] ?? ''))
          ? text
          : '';
      if (heading === '') items.push(text);
      open = undefined;
    }
  }
  return items;
}
