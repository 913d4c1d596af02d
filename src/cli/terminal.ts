import { plainLine } from '../records/plain-text.js';

/** Text with nothing left in it that a terminal or a CI runner would act on. Line breaks and spacing stay. */
function inert(text: string): string {
  return text
    .replace(/[^ \t\n]+/g, plainLine)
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

/** Shows progress on standard error: in place on a terminal, where an empty line clears it, and line by line in a log. */
export function printStatus(line: string): void {
  const { isTTY, columns } = process.stderr;
  if (isTTY) process.stderr.write(`\r\u001b[K${inert(line).slice(0, (columns || 80) - 1)}`);
  else if (line) printError(line);
}

/** Prints a value as JSON, with everything that a terminal or a CI runner would act on escaped. */
export function printJson(value: object): void {
  const escape = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const json = JSON.stringify(value);
  const active = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]|#(?=#(?:vso)?\[)/g;
  process.stdout.write(json.replace(active, escape));
  process.stdout.write('\n');
}
