/** Text with nothing left in it that a terminal or a CI runner would act on. Line breaks stay. */
function inert(text: string): string {
  return text
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
    .replace(/^([^\S\n]*):(?=:)/gm, '$1: ')
    .replace(/##(?=(?:vso)?\[)/g, '## ');
}

/** Prints lines on standard output. */
export function print(...lines: string[]): void {
  process.stdout.write(`${inert(lines.join('\n'))}\n`);
}

/** Prints a line on standard error, which stays free for people when standard output is JSON. */
export function printError(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}
