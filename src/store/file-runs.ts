import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type FileRun, fileRunSchema, isFiltered, nameKey } from '../records/file-run.js';
import { digest } from './digest.js';
import { folders, listFolder, readRecord, writeRecord } from './judge-folder.js';

/** The names of a test file's records start alike, so that they can be found without reading the others. */
const prefixOf = (file: string): string => digest(file).slice(0, 16);

export function isRunFile(name: string): boolean {
  return /^[0-9a-f]{32}\.json$/.test(name);
}

export function readRunFile(root: string, name: string): FileRun | undefined {
  return readRecord(join(root, folders.runs, name), fileRunSchema);
}

/** Every record of the project's test runs. */
export function readFileRuns(root: string): FileRun[] {
  return listFolder(root, folders.runs)
    .filter(isRunFile)
    .flatMap((name) => readRunFile(root, name) ?? []);
}

/** The names of one test file's records. */
export function runFilesOf(root: string, file: string): string[] {
  const prefix = prefixOf(file);
  return listFolder(root, folders.runs).filter((name) => name.startsWith(prefix) && isRunFile(name));
}

/** The records of one test file. */
export function readRunsOf(root: string, file: string): FileRun[] {
  return runFilesOf(root, file).flatMap((name) => readRunFile(root, name) ?? []);
}

/** Adds a record, and removes those that it outdates. Each has a new name, so parallel workers need no lock. */
export function writeFileRun(root: string, run: FileRun, now: number): void {
  const name = `${prefixOf(run.file)}${digest(randomUUID()).slice(16)}.json`;
  if (!writeRecord(root, `${folders.runs}/${name}`, run)) return;
  const records = runFilesOf(root, run.file)
    .flatMap((other) => {
      const record = other === name ? run : readRunFile(root, other);
      return record ? { path: join(root, folders.runs, other), record, isNew: other === name } : [];
    })
    .sort((a, b) => b.record.at - a.record.at || Number(b.isNew) - Number(a.isNew));
  const told = new Set<string>();
  for (const { path, record } of records) {
    // Written under a clock that was wrong, it would outdate every result until that time.
    const news = record.at > now ? [] : factsOf(record, told).filter((fact) => !told.has(fact));
    for (const fact of news) told.add(fact);
    if (news.length === 0) rmSync(path, { force: true });
  }
}

/**
 * What `todaysResults` takes from the newest record to have it, for each project: the last run, the last list of
 * tests, the last whole run, and each test's last ending and last pass. `told` has the facts of newer records.
 */
function factsOf(run: FileRun, told: ReadonlySet<string>): string[] {
  const { project, tests } = run;
  const fact = (...words: string[]): string => JSON.stringify([project, ...words]);
  if (!tests) return [fact('ran')];
  const isNewestList = !told.has(fact('listed'));
  const ofTests = tests.flatMap((test) => {
    const name = nameKey(test);
    if (!isNewestList && !told.has(fact('declared', name))) return [];
    const kinds = [
      'declared',
      ...(test.ending ? ['ended'] : []),
      ...(test.ending === 'passed' ? ['passed'] : []),
    ];
    return kinds.map((kind) => fact(kind, name));
  });

  return [fact('ran'), fact('listed'), ...(isFiltered(run) ? [] : [fact('whole')]), ...ofTests];
}
