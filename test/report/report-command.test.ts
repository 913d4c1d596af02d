import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { defaultDatasetFile } from '../../src/records/dataset.js';
import type { FileEntry } from '../../src/records/messages.js';
import { writeResult } from '../../src/store/results.js';
import { startJudgeServer } from '../support/judge-server.js';
import { createProject, repository } from '../support/temp-project.js';
import {
  cases,
  draftOf,
  hostile,
  png,
  record,
  recordCalibration,
  recordResults,
} from './recorded-project.js';

let judge: Awaited<ReturnType<typeof startJudgeServer>>;
let project: ReturnType<typeof createProject>;

beforeEach(async () => {
  judge = await startJudgeServer();
  project = createProject({ '.env': `JUDGE_MODEL=test-judge\nJUDGE_GATEWAY_BASE_URL=${judge.url}\n` });
});
afterEach(async () => {
  await judge.close();
  project.remove();
});

const run = (...args: string[]) =>
  spawnSync(process.execPath, [join(repository, 'dist/esm/cli.js'), 'report', ...args], {
    cwd: project.root,
    encoding: 'utf8',
  });

function report() {
  const { status, stdout } = run('--out', 'out/report.html');
  expect(status).toBe(0);
  const html = readFileSync(join(project.root, 'out/report.html'), 'utf8');
  const entries = [...html.matchAll(/^<script type="application\/json">(.*?)<\/script>/gms)].map(
    ([, json]) => JSON.parse(json!) as FileEntry,
  );
  return {
    html,
    stdout,
    results: entries.filter((entry) => entry.kind === 'result'),
    runs: entries.flatMap((entry) => (entry.kind === 'calibration' ? entry.view : [])),
  };
}

test('it writes every result with no call, no markup of theirs and no path of the machine', async () => {
  await recordResults(project, judge);
  await recordCalibration(project, judge);
  const calls = judge.requests.length;
  const { html, stdout, results } = report();
  expect(stdout).toContain('9 results, 5 failed, 1 errored');
  expect(results.map(({ row }) => row.line)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(results[7]!.detail.result.verdict!.input.botResponse).toBe(`${hostile} safe`);
  expect(html).not.toContain('<img src=x');
  expect(html).not.toContain(project.root);
  expect(html).not.toContain('unsafe-inline');
  expect(judge.requests.length).toBe(calls);
});

test('only real images inside the project are embedded', () => {
  const outside = createProject({ 'private.png': png(1, 2, 3) });
  project.write('inside.png', png(4, 5, 6));
  project.write('secret.png', 'KEY=1');
  symlinkSync(outside.root, join(project.root, 'link'), 'junction');
  const paths = [
    'inside.png',
    join(outside.root, 'private.png'),
    'link/private.png',
    'secret.png',
    'gone.png',
  ];
  paths.forEach((image, at) =>
    writeResult(project.root, {
      ...draftOf(image, at + 1),
      outcome: 'error',
      error: { code: 'NO_VISION', message: 'Cannot see.', input: { image } },
    }),
  );
  const shown = report().results.map(({ detail }) => detail.images.image);
  outside.remove();
  expect(shown).toEqual([
    `data:image/png;base64,${png(4, 5, 6).toString('base64')}`,
    ...Array(4).fill(undefined),
  ]);
});

test('figures follow the labels as they are now, and a broken dataset is named', async () => {
  await recordCalibration(project, judge);
  expect(report().runs[0]!.report!.reports[0]).toMatchObject({ judge: 'test-judge', falsePass: 2 });
  project.write(
    defaultDatasetFile,
    JSON.stringify(cases.map((one) => (one.name === 'mislabelled' ? { ...one, expected: 'pass' } : one))),
  );
  expect(report().runs[0]!.report!.reports[0]).toMatchObject({ falsePass: 1, truePass: 3 });
  project.write(defaultDatasetFile, '[\n{');
  expect(report().runs).toMatchObject([
    { problem: expect.stringMatching(/^tests.ai-judge.calibration.json:2: not valid JSON/) },
  ]);
});

test('a cache with no results beside it is still reported, and kept out of Git', async () => {
  await record(project, 'greets', 1, { userMessage: 'Hi', botResponse: 'Hello', rubric: ['Says goodbye'] });
  for (const name of ['results', '.gitignore'])
    rmSync(join(project.root, '.judge', name), { recursive: true });
  expect(report().results).toMatchObject([
    { row: { title: 'Hi', outcome: 'fail', summary: 'Says goodbye' } },
  ]);
  expect(run().status).toBe(0);
  expect(readFileSync(join(project.root, '.judge/.gitignore'), 'utf8')).toMatch(/^\*$/m);
});

test('an empty project is told what to do, and a place that cannot be written is an error', () => {
  expect(report().stdout).toContain('Run the tests first');
  expect(run('--out', 'package.json/report.html')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Cannot write the report'),
  });
});
