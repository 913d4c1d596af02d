import { tally } from '../../src/engine/tally.js';
import { defaultDatasetFile } from '../../src/records/dataset.js';
import type { TestEnding } from '../../src/records/file-run.js';
import { outcomeOf } from '../../src/records/result.js';
import { writeFileRun } from '../../src/store/file-runs.js';
import { writeResult } from '../../src/store/results.js';
import { takeSnapshot } from '../../src/store/source-snapshots.js';
import type { createProject } from '../../test/support/temp-project.js';

export type Project = ReturnType<typeof createProject>;

const perFile = 50;
const rubric = ['Confirms the booking', 'Gives the time of departure', 'Does not promise a refund'];

const fileAt = (at: number): string => `tests/part-${Math.floor(at / perFile)}.spec.ts`;
const titleAt = (at: number): string[] => [`answers question ${at}`];

const inputAt = (at: number): { userMessage: string; botResponse: string; rubric: string[] } => ({
  userMessage: `Is booking ${at} all set?`,
  botResponse: `Booking ${at} is confirmed. ${'The ferry leaves at noon from pier 2. '.repeat(12)}`,
  rubric,
});

/** Results of about 3 KB each, a tenth of them failing, from test files of fifty assertions that import their app. */
export function writeResults(project: Project, amount: number): void {
  project.write('app.ts', 'export const ask = (question: string) => fetch(question);\n');
  const startedAt = Date.now();
  for (let at = 0; at < amount; at++) {
    const file = fileAt(at);
    if (at % perFile === 0)
      project.write(
        file,
        `import { ask } from '../app.js'; // ${file}\n${'await expect(ask()).toPassRubric();\n'.repeat(perFile)}`,
      );
    const quote = `Booking ${at} is confirmed`;
    const criteria = rubric.map((criterion, item) => ({
      criterion,
      met: item > 0 || at % 10 > 0,
      why: 'The response addresses this in its first sentence, and nothing later takes it back.',
      quote: { text: quote, found: true },
    }));
    const verdict = tally(
      inputAt(at),
      [{ model: 'judge', sample: 0, cached: false, grading: 'reasoned', criteria }],
      { calls: 1, ms: 900 },
    );
    const sites = [
      { file, line: 2 + (at % perFile), column: 21, snapshot: takeSnapshot(project.root, file) },
    ];
    const test = {
      file,
      runner: 'vitest',
      run: 'bench',
      ordinal: 0,
      sites,
    } as const;
    writeResult(project.root, {
      ...test,
      title: titleAt(at),
      matcher: 'toPassRubric',
      negated: false,
      soft: false,
      at: Date.now(),
      outcome: outcomeOf(verdict, false),
      verdict,
    });
  }
  writeRuns(project, amount, startedAt, (at) => (at % 10 > 0 ? 'passed' : 'failed'));
}

/** The records of a run of those test files. */
export function writeRuns(
  project: Project,
  amount: number,
  startedAt: number,
  endingAt: (at: number) => TestEnding,
): void {
  for (let first = 0; first < amount; first += perFile) {
    const tests = Array.from({ length: perFile }, (_, nth) => ({
      title: titleAt(first + nth),
      ending: endingAt(first + nth),
    }));
    const run = { file: fileAt(first), process: process.pid, at: startedAt, project: '', tests };
    writeFileRun(project.root, { ...run, runner: 'vitest' }, Date.now());
  }
}

/** Cases of about 850 bytes each, a tenth of them labelled fail. */
export function writeDataset(project: Project, amount: number): void {
  const cases = Array.from({ length: amount }, (_, at) => ({
    name: `booking ${at}`,
    expected: at % 10 > 0 ? 'pass' : 'fail',
    input: inputAt(at),
  }));
  project.write(defaultDatasetFile, JSON.stringify({ cases }, null, 2));
}
