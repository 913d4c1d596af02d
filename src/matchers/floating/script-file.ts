import { existsSync, readFileSync, statSync } from 'node:fs';
import { importedFiles, scriptEnding } from '../../project/imported-file.js';
import { reExportedFiles } from '../../project/re-exports.js';
import { matcherNames } from '../matcher-input.js';

const judgeCall = new RegExp(`\\b(${matcherNames.join('|')}|runAgentEval)\\b`);

/** A script's text, which is empty for anything else. */
export function scriptText(path: string): string {
  const isScript = scriptEnding.test(path) && existsSync(path) && statSync(path).isFile();
  return isScript ? readFileSync(path, 'utf8') : '';
}

/** The text of a file that judges, or that imports one that does. No other file is worth parsing. */
export function textIfJudging(path: string): string | undefined {
  const text = scriptText(path);
  if (judgeCall.test(text)) return text;
  const imported = new Set(importedFiles(path, text));
  for (const file of imported) {
    const itsText = scriptText(file);
    if (judgeCall.test(itsText)) return text;
    for (const behind of reExportedFiles(file, itsText)) imported.add(behind);
  }
  return undefined;
}
