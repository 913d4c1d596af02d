import { scriptText, searchForJudging } from '../../project/call-search.js';

export const leadsToJudging = searchForJudging();

/** The text of a file that judges, or whose imports lead to one that does. No other file is worth parsing. */
export function textIfJudging(path: string): string | undefined {
  return leadsToJudging(path) ? scriptText(path) : undefined;
}
