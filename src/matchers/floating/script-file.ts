import { existsSync, readFileSync, statSync } from 'node:fs';
import { importedFiles, scriptEnding } from '../../project/imported-file.js';
import { matcherNames } from '../matcher-input.js';

const judgeCall = new RegExp(`\\b(${matcherNames.join('|')}|runAgentEval)\\b`);

/** The text of a file that judges, or that imports one that does. No other file is worth parsing. */
export function textIfJudging(path: string): string | undefined {
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const text = readFileSync(path, 'utf8');
  const judges = (file: string): boolean =>
    scriptEnding.test(file) && judgeCall.test(readFileSync(file, 'utf8'));
  return judgeCall.test(text) || importedFiles(path, text).some(judges) ? text : undefined;
}
