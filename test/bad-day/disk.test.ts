import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { casesOf, png, workbench } from '../calibration/workbench.js';
import { calibratedPasses, filesUnder, runCli, runNode } from '../support/run-built.js';
import {
  assertingScript,
  expectSoundFolder,
  installed,
  labelledText,
  passesOf,
  temporaryFiles,
} from './day.js';

const cases = casesOf('pp ff pf fp pp ff');
const script = assertingScript(cases.map(({ input }) => input));

describe.each([
  ['a disk that fills up', 'ENOSPC', { freeBytes: 200 }],
  ['a read-only folder', 'EROFS', { readOnly: true }],
])('on %s', (_, code, disk) => {
  test('tests and calibration give the right verdicts, and warn once for each folder', async () => {
    const { root } = await installed(cases, {}, { 'run.js': script });
    const tests = await runNode(root, ['run.js'], { disk });
    expect(JSON.parse(tests.stdout)).toEqual(passesOf(cases));
    expect(tests.stderr.match(new RegExp(`cannot write.*${code}`, 'g'))).toHaveLength(2);
    const gated = await runCli(root, ['calibrate', 'cases.json', '--json', '--max-false-pass', '0'], {
      disk,
    });
    expect([gated.code, calibratedPasses(gated)]).toEqual([1, passesOf(cases)]);
    expectSoundFolder(root);
    expect(temporaryFiles(root)).toEqual([]);
  });

  test.each([
    ['harvesting', ['calibrate', '--harvest', 'set/mine.json']],
    ['saving labels', ['calibrate', 'set/mine.json', '--confirm-all']],
  ])('%s is an error that names the file, and every label is kept', async (_, args) => {
    const { root, assert, read } = await workbench(undefined, {}, { 'set/mine.json': labelledText });
    await assert('one', cases[0].input);
    const { code: exitCode, stderr } = await runCli(root, args, { disk });
    expect(read('set/mine.json')).toBe(labelledText);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(`Cannot write .*mine.json: ${code}`)]);
    expect(readdirSync(join(root, 'set'))).toEqual(['mine.json']);
    // Only another writer's lock is worth waiting for.
    expect(stderr.match(/mkdir refused/g)?.length ?? 0).toBeLessThan(2);
  });
});

test('a disk that fills during an image leaves no half image for the next harvest to trust', async () => {
  const { root, assert } = await workbench();
  await assert('shot', { image: png, rubric: ['Shows a dot'] });
  const harvest = ['calibrate', '--harvest', 'set/mine.json'];
  expect((await runCli(root, harvest, { disk: { freeBytes: 40 } })).code).toBe(2);
  expect((await runCli(root, harvest)).code).toBe(0);
  expect(Object.values(filesUnder(join(root, 'set/mine-images')))).toEqual([png.toString('latin1')]);
});

test("a read-only cache replays, and a full disk does not leave an old pass standing for today's fail", async () => {
  const { root, write, server } = await installed(
    undefined,
    {},
    { 'run.js': assertingScript([cases[0].input]) },
  );
  await runNode(root, ['run.js']);
  expect((await runNode(root, ['run.js'], { disk: { readOnly: true } })).stdout).toContain('[true]');
  expect([server.requests.length, readResults(root).length]).toEqual([1, 1]);
  write('run.js', assertingScript([cases[1].input]));
  expect((await runNode(root, ['run.js'], { disk: { freeBytes: 0 } })).stdout).toContain('[false]');
  expect(readResults(root)).toEqual([]);
});
