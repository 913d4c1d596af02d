import { cpSync, readdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadDataset } from '../../src/calibration/dataset/read.js';
import { ProjectResults } from '../../src/extension/workspace/project-results.js';
import { readCacheFile } from '../../src/store/cache.js';
import { readRuns } from '../../src/store/calibration-runs.js';
import { isResultFile, readResultFile, readResults } from '../../src/store/results.js';
import { readSnapshot } from '../../src/store/source-snapshots.js';
import { calibratedPasses, filesUnder, runCli, runNode } from '../support/run-built.js';
import { createProject, installBuild, repository } from '../support/temp-project.js';

// The files in this folder are never edited: they are what the first release wrote.
const fixture = join(repository, 'test/store/fixtures/v1');
const replay = { env: { JUDGE_CACHE: 'only' } };
const calibrate = ['calibrate', 'sets/harvested.json', '--json'];

function oldProject() {
  const { root, write, remove } = createProject();
  onTestFinished(remove);
  cpSync(fixture, root, { recursive: true });
  renameSync(join(root, 'judge'), join(root, '.judge'));
  installBuild(root, ['@playwright/test']);
  const stored = () => filesUnder(join(root, '.judge'));
  const names = (folder: string) => readdirSync(join(root, '.judge', folder));
  return { root, write, stored, names };
}

test('every version 1 record opens, with every field that it was given', () => {
  const { root, names } = oldProject();
  const asWritten = (path: string) => ({
    ...JSON.parse(readFileSync(join(root, '.judge', path), 'utf8')),
    version: undefined,
  });
  const kinds = new Set();
  for (const name of names('cache').filter((file) => file.endsWith('.json'))) {
    const entry = readCacheFile(root, name)!;
    expect(entry, name).toEqual(asWritten(`cache/${name}`));
    kinds.add(entry.kind === 'vote' ? entry.grading : entry.kind);
  }
  expect(kinds).toEqual(new Set(['reasoned', 'direct', 'split', 'facts', 'choice', 'custom']));
  for (const name of names('results').filter(isResultFile))
    expect(readResultFile(root, name), name).toEqual(asWritten(`results/${name}`));
  expect(readRuns(root)).toEqual([asWritten(`calibration/${names('calibration')[0]}`)]);

  const results = readResults(root);
  expect(results.map(({ outcome }) => outcome).join(' ')).toBe('pass pass pass pass error pass');
  expect(readSnapshot(root, results[0].sites[0].snapshot!)).toContain('The café sells apple pie.');
  expect(readFileSync(join(root, results[3].verdict!.input.image!))).toEqual(
    readFileSync(join(root, 'dot.png')),
  );
  const { cases, notices } = loadDataset(join(root, 'sets/harvested.json'));
  expect([cases.filter(({ reviewed, judgeSaid }) => reviewed && judgeSaid).length, notices]).toEqual([4, []]);
});

test('a version 1 folder gives its report, and replays its tests and calibration with no server', async () => {
  const { root } = oldProject();
  const summary = () =>
    readResults(root).map(({ outcome, verdict }) => [
      outcome,
      verdict?.criteria.map(({ criterion, met, why }) => [criterion, met, why]),
    ]);
  const before = summary();
  expect((await runCli(root, ['report'])).stdout).toContain('6 results, 0 failed, 1 errored');
  expect((await runCli(root, ['calibrate', '--harvest', 'sets/harvested.json'])).stdout).toContain(
    'already holds',
  );

  const hint = 'If a prompt was reworded, add its votes with test/store/record-fixture.ts';
  expect(await runNode(root, ['bot.js'], replay), hint).toEqual({
    code: 0,
    stdout: 'All held.\n',
    stderr: '',
  });
  expect(summary()).toEqual(before);
  expect(readResults(root).every(({ previous }) => previous)).toBe(true);
  const calibrated = await runCli(root, [...calibrate, '--model', 'test-judge'], replay);
  const { cases } = loadDataset(join(root, 'sets/harvested.json'));
  expect(calibratedPasses(calibrated)).toEqual(cases.map(({ expected }) => expected === 'pass'));
});

test('an image that a power cut left short is stored again', async () => {
  const { root, stored } = oldProject();
  const before = stored();
  const image = Object.keys(before).find((path) => path.startsWith('results/image-'))!;
  truncateSync(join(root, '.judge', image), 0);
  await runNode(root, ['bot.js'], replay);
  expect(stored()[image]).toBe(before[image]);
});

/** Rewrites the records whose paths match, as a later release might. */
function fromTheFuture(pattern: RegExp) {
  const project = oldProject();
  const text = '{"version":2,"shape":"unknown"}';
  const paths = Object.keys(project.stored()).filter((path) => pattern.test(path));
  expect(paths).not.toEqual([]);
  for (const path of paths) project.write(`.judge/${path}`, text);
  const expectUntouched = async () => {
    await runCli(project.root, ['cache', 'prune', '--older-than', '0']);
    expect(project.stored()).toMatchObject(Object.fromEntries(paths.map((path) => [path, text])));
  };
  const names = paths.map((path) => path.split('/')[1]).join('|');
  return {
    ...project,
    expectUntouched,
    refusal: new RegExp(`(${names}) has format version 2.*Upgrade judge-lens`),
  };
}

test.each([
  ['a vote', /^cache\/vote-/],
  ['a split', /^cache\/split-/],
  ["a model's facts", /^cache\/facts-/],
  ['a choice of model', /^cache\/choice-/],
  ['a custom vote', /^cache\/custom-/],
  ['a result', /^results\/\w+\.json/],
])('%s of a newer format fails the tests by name, and is left untouched', async (_, pattern) => {
  const { root, refusal, expectUntouched } = fromTheFuture(pattern);
  expect(await runNode(root, ['bot.js'], replay)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(refusal),
  });
  await expectUntouched();
});

test('a calibration run of a newer format stops calibrate and report by name, and is left untouched', async () => {
  const { root, refusal, expectUntouched } = fromTheFuture(/^calibration\//);
  for (const args of [calibrate, ['report']])
    expect(await runCli(root, args, replay)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(refusal),
    });
  await expectUntouched();
});

test('a source snapshot of a newer format is refused by name, and is left untouched', async () => {
  const { root, refusal, expectUntouched } = fromTheFuture(/^results\/source-/);
  expect(() => readSnapshot(root, readResults(root)[0].sites[0].snapshot!)).toThrow(refusal);
  await runNode(root, ['bot.js'], replay);
  await expectUntouched();
});

test('the editor names a result of a newer format, and still shows the others', async () => {
  const [first] = readdirSync(join(fixture, 'judge/results')).filter(isResultFile);
  const { root, refusal } = fromTheFuture(new RegExp(first));
  const live = new ProjectResults(root, () => true);
  await live.refresh();
  expect([live.results.length, live.problems]).toEqual([5, [expect.stringMatching(refusal)]]);
});
