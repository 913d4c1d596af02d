import { accessSync, constants } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { loadPolicy, type Policy } from '../../project/policy.js';
import type { EntryOf } from '../../records/cache-entry.js';
import { messageOf } from '../../records/errors.js';
import type { FileRun } from '../../records/file-run.js';
import type { AssertionResult } from '../../records/result.js';
import { readCacheFile } from '../../store/cache.js';
import { isRunFile, readRunFile } from '../../store/file-runs.js';
import { folders } from '../../store/judge-folder.js';
import { isResultFile, readResultFile } from '../../store/results.js';
import { goneFromDisk } from '../../store/test-files.js';
import { todaysResults } from '../../store/todays-results.js';
import { resultsFromCache } from './cached-results.js';
import { isFromEditor, supersededResults } from './editor-results.js';
import { RecordFolder, stampOf } from './record-folder.js';

/** Names one result in the workspace. Two projects can hold the same id. */
export interface ResultRef {
  root: string;
  id: string;
}

/** A `ResultRef` as text, which `refOf` reads. */
export const keyOf = ({ root, id }: ResultRef): string => `${id} ${root}`;

export function refOf(key: string): ResultRef {
  const space = key.indexOf(' ');
  return { id: key.slice(0, space), root: key.slice(space + 1) };
}

/** What one project's `.judge/` folder holds, read in the worker. A result's object stays the same until its file changes. */
export class ProjectResults {
  /** The results of today's tests, by file and line. With none from a test, the verdicts in the cache. */
  results: readonly AssertionResult[] = [];
  /** Why some results may be missing. Each message names its file or folder. */
  problems: readonly string[] = [];

  private readonly stored: RecordFolder<AssertionResult>;
  private readonly runs: RecordFolder<FileRun>;
  /** Of each test file that a stored result names. Deleting one retires its results, with no change in `.judge/`. */
  private testStamps = new Map<string, string>();
  private votes: RecordFolder<EntryOf<'vote'>> | undefined;
  private hasTestResults = false;
  private isReadOnly = false;

  constructor(
    readonly root: string,
    private readonly isTrusted: () => boolean,
  ) {
    this.stored = new RecordFolder(join(root, folders.results), isResultFile, (name) =>
      readResultFile(root, name),
    );
    this.runs = new RecordFolder(join(root, folders.runs), isRunFile, (name) => readRunFile(root, name));
  }

  /** Reads what changed on disk, and resolves to whether anything did. */
  async refresh(): Promise<boolean> {
    // A run's record is written after its results, so in this order no record comes without them.
    const runsChanged = this.runs.refresh();
    const storedChanged = this.stored.refresh();
    const testsChanged = this.stampTests(storedChanged);
    if (storedChanged) this.hasTestResults = !this.stored.values.every(isFromEditor);
    this.votes = this.hasTestResults ? undefined : (this.votes ?? this.openCache());
    const votesChanged = this.votes?.refresh();
    const wasReadOnly = this.isReadOnly;
    this.isReadOnly = this.hasTestResults && !canWrite(join(this.root, folders.results));
    const changes = [runsChanged, storedChanged, testsChanged, votesChanged, wasReadOnly !== this.isReadOnly];
    if (!changes.includes(true)) return false;

    const problems = [...this.stored.problems, ...this.runs.problems, ...(this.votes?.problems ?? [])];
    // Not marked stale: tests that run as another user, as in a container, may well be writing there.
    if (this.isReadOnly) {
      problems.unshift(
        `${join(this.root, folders.results)} is read-only to you. Your test runs and re-judging cannot record their verdicts, so those shown may be out of date. Make it writable.`,
      );
    }
    const latest = await this.latest();
    const judgedHere = new Set(latest.filter(isFromEditor).map(materialOf));
    const cached = resultsFromCache(this.votes?.values ?? [], await this.policy(problems));
    this.results = [...latest, ...cached.filter((result) => !judgedHere.has(materialOf(result)))];
    this.problems = problems;
    return true;
  }

  /** Returns whether a test file changed. */
  private stampTests(hasNewResults: boolean): boolean {
    const before = this.testStamps;
    const files = new Set(hasNewResults ? this.stored.values.map(({ file }) => file) : before.keys());
    this.testStamps = new Map([...files].map((file) => [file, stampOf(join(this.root, file))]));
    return [...this.testStamps].some(([file, stamp]) => before.get(file) !== stamp);
  }

  private async latest(): Promise<AssertionResult[]> {
    const results = todaysResults(this.stored.values, this.runs.values, goneFromDisk(this.root));
    const superseded = supersededResults(results);
    if (this.isTrusted()) await Promise.allSettled(superseded.map((result) => this.remove(result)));
    return results.filter((result) => !superseded.includes(result));
  }

  private async remove({ id }: AssertionResult): Promise<void> {
    if (isResultFile(`${id}.json`)) await rm(join(this.root, folders.results, `${id}.json`));
  }

  private openCache(): RecordFolder<EntryOf<'vote'>> {
    return new RecordFolder(
      join(this.root, folders.cache),
      (name) => /^vote-.*\.json$/.test(name),
      (name) => {
        const entry = readCacheFile(this.root, name);
        return entry?.kind === 'vote' && entry.origin === 'test' ? entry : undefined;
      },
    );
  }

  /** Only a direct judge's cached votes depend on the config, through its cut. */
  private async policy(problems: string[]): Promise<Pick<Policy, 'judges'>> {
    if (!this.isTrusted() || !this.votes?.values.some(({ grading }) => grading === 'direct')) return {};
    return loadPolicy(this.root).catch((error: unknown) => {
      problems.push(messageOf(error));
      return {};
    });
  }
}

function materialOf({ verdict }: AssertionResult): string {
  return JSON.stringify([verdict?.input.botResponse, verdict?.input.rubric, verdict?.input.context]);
}

function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT';
  }
}
