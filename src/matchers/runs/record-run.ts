import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { up } from 'empathic/find';
import { findProjectRoot, projectPath } from '../../project/project.js';
import { messageOf } from '../../records/errors.js';
import type { FileRun } from '../../records/file-run.js';
import { runFilesOf, writeFileRun } from '../../store/file-runs.js';
import { folders } from '../../store/judge-folder.js';
import { realNow, realPathOf } from '../call-sites.js';
import { sharedState } from '../runners/runner-test.js';
import { leadsToJudging } from '../source/script-file.js';

/** The real paths of the test files that have made an assertion. */
export const judgingFiles = sharedState('judging-files', () => new Set<string>());

/** The time to give a run that begins now. It is rounded down, so that no result of the run is earlier. */
export const startOfRun = (): number => Math.floor(realNow());

/** Whether a test file may have results. A set-up file brings us into all the others too. */
export function mayHaveResults(testFile: string): boolean {
  const { path, root, file } = locate(testFile);
  if (!existsSync(join(root, folders.results))) return false;
  return judgingFiles.has(path) || runFilesOf(root, file).length > 0 || leadsToJudging(path);
}

/** Records what became of a test file. It runs inside the runner's own code, so it warns instead of throwing. */
export function recordRun(testFile: string, describe: () => Omit<FileRun, 'file' | 'commit'>): void {
  try {
    if (!mayHaveResults(testFile)) return;
    const { root, file } = locate(testFile);
    writeFileRun(root, { file, ...describe(), commit: commitOf(root) }, realNow());
  } catch (error) {
    process.emitWarning(`Judge Lens cannot record the run of ${testFile}: ${messageOf(error)}`);
  }
}

/** The project is not opened, since its settings may be what the tests failed on. */
function locate(testFile: string): Record<'path' | 'root' | 'file', string> {
  const path = realPathOf(testFile);
  const root = findProjectRoot(dirname(path));
  return { path, root, file: projectPath(root, path) };
}

function commitOf(root: string): string | undefined {
  // On a Mac with no developer tools, calling `git` opens an installer.
  if (!up('.git', { cwd: root })) return undefined;
  const options = { cwd: root, encoding: 'utf8', windowsHide: true } as const;
  // A test may have mocked this away.
  const git = spawnSync('git', ['rev-parse', '--verify', 'HEAD'], options) as
    ReturnType<typeof spawnSync> | undefined;
  return git?.status === 0 ? String(git.stdout).trim() : undefined;
}
