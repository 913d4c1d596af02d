import { existsSync, readFileSync, statSync } from 'node:fs';
import { judgeCalls } from '../records/judge-calls.js';
import { importedFiles, scriptEnding } from './imported-file.js';

const judgeCall = new RegExp(`\\b(${judgeCalls.join('|')})\\b`);

/** A script's text, which is empty for anything else. */
export function scriptText(path: string): string {
  const isScript = scriptEnding.test(path) && existsSync(path) && statSync(path).isFile();
  return isScript ? readFileSync(path, 'utf8') : '';
}

/** `true` for a text that judges, or else the files that it imports. */
function importsOf(path: string, text: string = scriptText(path)): true | string[] {
  return judgeCall.test(text) || importedFiles(path, text);
}

/**
 * A test of whether a script judges, or has imports that lead to one that does. It reads each file once.
 * `text` stands in for what the script now holds.
 */
export function searchForJudging(): (path: string, text?: string) => boolean {
  const importsByFile = new Map<string, true | string[]>();
  const leadsToJudging = (path: string): boolean => {
    const reached = new Set([path]);
    for (const file of reached) {
      const imports = importsByFile.get(file) ?? importsOf(file);
      importsByFile.set(file, imports);
      if (imports === true) return true;
      for (const imported of imports) reached.add(imported);
    }
    // None of these leads anywhere, so no later search has to go through them.
    for (const file of reached) importsByFile.set(file, []);
    return false;
  };
  return (path, text) => {
    const imports = text === undefined ? [path] : importsOf(path, text);
    return imports === true || imports.some(leadsToJudging);
  };
}
