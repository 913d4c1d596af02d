/** A space of no width, which breaks up markup and leaves the text looking as it did. */
const breaker = '\u200b';

/** Text for a notification, picker, lens or status bar, which would render `[a](command:b)` and `$(icon)`. */
export function inertText(text: string): string {
  return text.replace(/(?<=[\]$])\(/g, `${breaker}(`);
}

/** Text for Markdown, where it can start no link, image, tag, icon or emphasis. */
export function markdownText(text: string): string {
  // Bare addresses become links too, unless something stands inside them.
  return inertText(text.replace(/\s+/g, ' '))
    .replace(/:(?=\/\/)|(?<=www)\.|@/gi, `${breaker}$&`)
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
}
