import { existsSync, readFileSync, statSync } from 'node:fs';
import { importedFiles, scriptEnding } from '../../project/imported-file.js';
import { matcherNames } from '../matcher-input.js';

/** The calls that resolve to a judgement. */
export const judgeCalls: readonly string[] = [...matcherNames, 'runAgentEval', 'judgeResponse'];
const judgeCall = new RegExp(`\\b(${judgeCalls.join('|')})\\b`);

/** A script's text, which is empty for anything else. */
export function scriptText(path: string): string {
  const isScript = scriptEnding.test(path) && existsSync(path) && statSync(path).isFile();
  return isScript ? readFileSync(path, 'utf8') : '';
}

/** Each file that has been read: `true` if it judges, or else the files that it imports. */
const importsByFile = new Map<string, true | string[]>();

/** The text of a file that judges, or whose imports lead to one that does. No other file is worth parsing. */
export function textIfJudging(path: string): string | undefined {
  const reached = new Set([path]);
  for (const file of reached) {
    const imports = importsByFile.get(file) ?? readImports(file);
    importsByFile.set(file, imports);
    if (imports === true) return scriptText(path);
    for (const imported of imports) reached.add(imported);
  }
  // None of these leads anywhere, so no later search has to go through them.
  for (const file of reached) importsByFile.set(file, []);
  return undefined;
}

function readImports(path: string): true | string[] {
  const text = scriptText(path);
  return judgeCall.test(text) || importedFiles(path, text);
}
