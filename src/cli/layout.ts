import { count, excerpt } from '../records/wording.js';
import type { ErrorRecord } from '../records/errors.js';
import type { Cost } from '../records/verdict.js';

/** Rows as aligned columns. */
export function table(rows: readonly (readonly (string | number)[])[], indent: string = ''): string[] {
  const cells = rows.map((row) => row.map(String));
  const widths =
    cells[0]?.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0))) ?? [];
  return cells.map(
    (row) =>
      indent +
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
  );
}

/** The lines of the first `most` items, and a count of the rest. */
export function firstOf<Item>(
  items: readonly Item[],
  most: number,
  linesOf: (item: Item) => string | string[],
): string[] {
  const rest = items.length - most;
  return [
    ...items.slice(0, most).flatMap(linesOf),
    ...(rest > 0 ? [`  … and ${rest} more; --json has them all.`] : []),
  ];
}

export function costText({ calls, ms, inputTokens, outputTokens = 0 }: Cost): string {
  const tokens = inputTokens === undefined ? '' : `, ${inputTokens} tokens in and ${outputTokens} out`;
  return `${count(calls, 'call')}${tokens}, ${(ms / 1000).toFixed(1)} s`;
}

/** Each error message once, with the names of what it stopped. */
export function errorLines(failures: readonly { name: string; error?: ErrorRecord }[]): string[] {
  const namesByMessage = new Map<string, string[]>();
  for (const { name, error } of failures) {
    if (!error) continue;
    const names = namesByMessage.get(error.message) ?? [];
    namesByMessage.set(error.message, names);
    names.push(name);
  }
  return firstOf([...namesByMessage], 10, ([message, names]) => {
    const shown = names
      .slice(0, 3)
      .map((name) => excerpt(name, 60))
      .join(', ');
    return `  ERROR       ${shown}${names.length > 3 ? ` and ${names.length - 3} more` : ''} — ${excerpt(message, 600)}`;
  });
}
