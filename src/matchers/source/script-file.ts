import { existsSync, readFileSync, statSync } from 'node:fs';
import { parse } from 'node:path';
import { importedFiles, scriptEnding } from '../../project/imported-file.js';
import { reExportedFiles } from '../../project/re-exports.js';
import { matcherNames } from '../matcher-input.js';

/** The calls that resolve to a judgement. */
export const judgeCalls: readonly string[] = [...matcherNames, 'runAgentEval', 'judgeResponse'];
const judgeCall = new RegExp(`\\b(${judgeCalls.join('|')})\\b`);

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
    // An index may also import first and export afterwards, or be CommonJS. Fixtures hand on what they import.
    const handsOn = parse(file).name === 'index' || /\b(test|base\w*)\.extend\b|\bmergeTests\b/.test(itsText);
    const filesBehind = handsOn ? importedFiles : reExportedFiles;
    for (const behind of filesBehind(file, itsText)) imported.add(behind);
  }
  return undefined;
}
