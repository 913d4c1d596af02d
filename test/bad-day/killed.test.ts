import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadDataset } from '../../src/calibration/dataset/read.js';
import { readResults } from '../../src/store/results.js';
import { casesOf, png, workbench } from '../calibration/workbench.js';
import { calibratedPasses, runCli, runNode } from '../support/run-built.js';
import {
  assertingScript,
  expectSoundFolder,
  installed,
  labelledText,
  passesOf,
  temporaryFiles,
} from './day.js';

const killPoints = async (seed: number, max: number) => {
  const points = fc.uniqueArray(fc.noBias(fc.integer({ min: 1, max })), { minLength: 4, maxLength: 4 });
  return (await fc.sample(points, { seed, numRuns: 1 }))[0]!;
};
const votesIn = (root: string) =>
  readdirSync(join(root, '.judge/cache')).filter((name) => /^vote-.*json$/.test(name));

test('tests that are killed again and again leave whole files, and pay twice for no stored vote', async () => {
  const cases = casesOf('pp ff '.repeat(10));
  const script = assertingScript(cases.map(({ input }) => input));
  const { root, server } = await installed(undefined, {}, { 'run.js': script });
  for (const killAt of await killPoints(8, 40)) {
    expect(await runNode(root, ['run.js'], { disk: { killAt } })).toMatchObject({ stdout: '', stderr: '' });
    expectSoundFolder(root);
  }
  const stored = votesIn(root).length;
  expect(stored).toBeGreaterThan(0);
  server.requests.length = 0;
  expect(JSON.parse((await runNode(root, ['run.js'])).stdout)).toEqual(passesOf(cases));
  expect(server.requests).toHaveLength(cases.length - stored);
  expect(readResults(root).map(({ verdict }) => verdict!.pass)).toEqual(passesOf(cases));
});

test('a calibration that is killed goes on from its votes, and prune removes what was half written', async () => {
  const cases = casesOf('pp ff pf fp '.repeat(10));
  const { root } = await workbench(cases);
  for (const killAt of [2, ...(await killPoints(9, 30))]) {
    expect((await runCli(root, ['calibrate', 'cases.json', '--json'], { disk: { killAt } })).stdout).toBe('');
    expectSoundFolder(root);
  }
  const stored = votesIn(root).length;
  const finished = await runCli(root, ['calibrate', 'cases.json', '--json']);
  expect(calibratedPasses(finished)).toEqual(passesOf(cases));
  expect(JSON.parse(finished.stdout).reports[0].cost.calls).toBe(cases.length - stored);

  const leftovers = () => temporaryFiles(root).filter((name) => !name.startsWith('.gitignore'));
  expect(leftovers()).not.toEqual([]);
  for (const name of leftovers()) utimesSync(join(root, '.judge', name), 0, 0);
  await runCli(root, ['cache', 'prune']);
  expect([leftovers(), votesIn(root).length]).toEqual([[], cases.length]);
});

test.each([
  ['harvesting', ['calibrate', '--harvest', 'set/mine.json'], 8],
  ['saving labels', ['calibrate', 'set/mine.json', '--confirm-all'], 4],
])('killed at every step of %s, a dataset is the old text or the new', async (_, args, steps) => {
  const { root, assert, read, write } = await workbench();
  await assert('shot', { image: png, botResponse: 'apple', rubric: ['Mentions apple'] });
  const file = join(root, 'set/mine.json');
  const startOver = () => {
    rmSync(join(root, 'set'), { recursive: true, force: true });
    write('set/mine.json', labelledText);
  };
  startOver();
  await runCli(root, args);
  const edited = read('set/mine.json');
  expect(edited).not.toBe(labelledText);

  for (let killAt = steps; killAt > 0; killAt--) {
    startOver();
    await runCli(root, args, { disk: { killAt } });
    expect(existsSync(`${file}.lock`), `step ${killAt} killed it`).toBe(true);
    expect(read('set/mine.json')).toBe(killAt === steps ? edited : labelledText);
    expect(() => loadDataset(file)).not.toThrow();
  }
  // The lock of a dead writer goes stale by its age.
  utimesSync(`${file}.lock`, 0, 0);
  await runCli(root, args);
  expect(read('set/mine.json')).toBe(edited);
});
