import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { JudgeError, type JudgeErrorCode } from '../records/errors.js';

/** The line, counted from 1, on which `offset` falls. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n|\r|\n/).length;
}

/** Parses JSON as people write it, with comments and trailing commas. Any other slip is an error with its line. */
export function parseJsonText(text: string, file: string, code: JudgeErrorCode): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (tree && !first) return tree;
  if (!first || text.trim() === '')
    throw new JudgeError(code, `${file}:1: not valid JSON (the file is empty).`);
  const cause = printParseErrorCode(first.error)
    .replace(/(?<=.)[A-Z]/g, ' $&')
    .toLowerCase();
  // The text itself is not shown, since in a settings file it could be a key.
  const lineStart = Math.max(
    text.lastIndexOf('\n', first.offset - 1),
    text.lastIndexOf('\r', first.offset - 1),
  );
  const place = `${file}:${lineAt(text, first.offset)}`;
  throw new JudgeError(code, `${place}: not valid JSON (${cause} at column ${first.offset - lineStart}).`);
}
