import { join, relative, resolve } from 'node:path';
import { verdictsOf } from '../engine/cached-verdicts.js';
import { type Project, projectAt } from '../project/project.js';
import type { AssertionResult } from '../records/result.js';
import { count } from '../records/wording.js';
import { resultOfCached } from '../report/cached-result.js';
import { defaultReportFile, writeReportFile } from '../report/report-file.js';
import { readCacheFile } from '../store/cache.js';
import { folders, listFolder } from '../store/judge-folder.js';
import { readAllResults } from '../store/results.js';
import { runTestsFirst } from './no-results.js';
import { print } from './terminal.js';

export interface ReportOptions {
  out?: string;
}

/** Writes the HTML report. Failed assertions do not fail it: the tests have done that. */
export async function runReport({ out }: ReportOptions): Promise<void> {
  const project = projectAt();
  const file = out === undefined ? join(project.root, defaultReportFile) : resolve(out);
  const results = await resultsOf(project);
  await writeReportFile(file, [{ root: project.root, folder: '', results }]);
  const ran = results.filter(({ notRun }) => !notRun);
  const having = (outcome: string): number => ran.filter((result) => result.outcome === outcome).length;
  const notRun = ran.length < results.length ? `, ${results.length - ran.length} not run` : '';
  const tally = `${count(results.length, 'result')}, ${having('fail')} failed, ${having('error')} errored${notRun}`;
  print(`Wrote ${relative(process.cwd(), file)} (${tally}).`);
  if (results.length === 0) print(`No test has recorded a verdict in this project yet. ${runTestsFirst}`);
}

/** A cache that was copied from CI has no results beside it. */
async function resultsOf(project: Project): Promise<AssertionResult[]> {
  const { today, stored } = readAllResults(project.root);
  if (stored.length > 0) return today;
  const votes = listFolder(project.root, folders.cache)
    .map((name) => readCacheFile(project.root, name))
    .filter((entry) => entry?.kind === 'vote');
  return votes.length > 0 ? verdictsOf(votes, await project.policy()).map(resultOfCached) : [];
}
