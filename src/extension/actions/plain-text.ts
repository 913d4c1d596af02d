/** A space of no width, which breaks up markup and leaves the text looking as it did. */
const breaker = '\u200b';

/** Text on one line, cut to `most` characters. */
export function oneLine(text: string, most: number = 120): string {
  const line = text
    .slice(0, most * 4)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** Text for a notification, picker, lens or status bar, which would render `[a](command:b)` and `$(icon)`. */
export function plainText(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, `${breaker}(`);
}

/** Text for Markdown, where it can start no link, image, tag, icon or emphasis. */
export function markdownText(text: string): string {
  // Bare addresses become links too, unless something stands inside them.
  return plainText(text.replace(/\s+/g, ' '))
    .replace(/:(?=\/\/)|(?<=www)\.|@/gi, `${breaker}$&`)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** `1 case`, `2 cases`. */
export function counting(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
