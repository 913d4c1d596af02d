/** Control characters, and the marks that reorder text. Joiners and emoji are left alone. */
const controls = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a user or a model as one line that cannot move the cursor, recolour a terminal or forge a line. */
export function plainLine(text: string): string {
  return text
    .replace(/[\t\n\r \u2028\u2029]+/g, ' ')
    .trim()
    .replace(controls, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Like `plainLine`, but keeps line breaks and indentation. */
export function plainText(text: string): string {
  return text
    .split(/\r?\n/)
    .map((line) => `${/^ */.exec(line)?.[0] ?? ''}${plainLine(line)}`)
    .join('\n');
}
