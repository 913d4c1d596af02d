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
  const cause = first
    ? printParseErrorCode(first.error)
        .replace(/(?<=.)[A-Z]/g, ' $&')
        .toLowerCase()
    : 'no content';
  throw new JudgeError(code, `${file}:${lineAt(text, first?.offset ?? 0)}: not valid JSON (${cause}).`);
}
