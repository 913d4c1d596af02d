import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { matcherNames } from '../matcher-input.js';

const judgeCall = new RegExp(`\\b(${matcherNames.join('|')}|runAgentEval)\\b`);
const relativeImports = /(?<=(?:from|require\()\s*['"])\.[^'"\n]*/g;
const endings = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'];

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The source file that a relative import names. TypeScript calls `a.ts` by `./a` or `./a.js`. */
export function importedFile(importer: string, specifier: string): string | undefined {
  if (!specifier.startsWith('.')) return undefined;
  const path = resolve(dirname(importer), specifier);
  const stem = path.replace(/\.[cm]?[jt]sx?$/, '');
  const guesses = [stem, resolve(path, 'index')].flatMap((start) => endings.map((ending) => start + ending));
  return (stem === path ? guesses : [path, ...guesses]).find(isFile);
}

/** The text of a file that judges, or that imports one that does. No other file is worth parsing. */
export function textIfJudging(path: string): string | undefined {
  if (!isFile(path)) return undefined;
  const text = readFileSync(path, 'utf8');
  const importsJudging = (specifier: string): boolean => {
    const file = importedFile(path, specifier);
    return file !== undefined && judgeCall.test(readFileSync(file, 'utf8'));
  };
  return judgeCall.test(text) || text.match(relativeImports)?.some(importsJudging) ? text : undefined;
}
