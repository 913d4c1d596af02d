import { lstatSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResults } from '../../src/store/results.js';
import { readSnapshot } from '../../src/store/source-snapshots.js';
import { png, workbench } from '../calibration/workbench.js';
import { calibratedPasses, filesUnder, runCli, runNode } from '../support/run-built.js';
import { assertingScript, installed } from './day.js';

const input = { botResponse: 'apple', rubric: ['Mentions apple'] };

test('the whole loop works through a link to a folder with spaces and accents, and after it is moved', async () => {
  const folder = 'Mes projets (2) #1/café 100% 日本';
  const spec = "tests d'été/réponse [1].js";
  const script = assertingScript([{ ...input, image: 'écrans/vue 1.png' }]);
  const { root, server, write, read } = await installed();
  write(`${folder}/package.json`, read('package.json'));
  write(`${folder}/.env`, read('.env'));
  write(`${folder}/${spec}`, script);
  write(`${folder}/écrans/vue 1.png`, png);
  const link = join(root, 'short cut');
  symlinkSync(join(root, folder), link, 'junction');

  expect((await runNode(root, [join(link, spec)])).stdout).toContain('[true]');
  const [result] = readResults(link);
  expect(result).toMatchObject({ file: spec, sites: [{ file: spec, line: 5 }] });
  expect(readSnapshot(link, result.sites[0].snapshot!)).toBe(script);
  const dataset = 'jeux de données/été.json';
  expect((await runCli(link, ['calibrate', '--harvest', join(link, dataset)])).code).toBe(0);
  expect((await runCli(link, ['calibrate', join(link, dataset), '--confirm-all'])).code).toBe(0);
  expect(
    Object.values(filesUnder(join(root, folder)))
      .join()
      .match(/.*(short cut|Mes projets).*/g),
  ).toBeNull();

  const moved = join(root, 'elsewhere');
  renameSync(join(root, folder), moved);
  expect(calibratedPasses(await runCli(moved, ['calibrate', dataset, '--json']))).toEqual([true]);
  expect((await runCli(moved, ['report', '-o', 'mon rapport é.html'])).stdout).toContain(
    '1 result, 0 failed',
  );
  expect(server.requests).toHaveLength(1);
});

test('image paths with Windows separators name the same files on every system', async () => {
  const cases = ['..\\my shots\\é.png', '../my shots/é.png'].map((image) => ({
    expected: 'pass',
    input: { ...input, image },
  }));
  const { root, server } = await installed(
    undefined,
    {},
    {
      'my shots/é.png': png,
      'sets/cases.json': JSON.stringify(cases),
      'run.js': assertingScript([{ ...input, image: '.\\my shots\\é.png' }]),
    },
  );
  expect(await runNode(root, ['run.js'])).toMatchObject({ stderr: '', stdout: '[true]\n' });
  expect(calibratedPasses(await runCli(root, ['calibrate', 'sets/cases.json', '--json']))).toEqual([
    true,
    true,
  ]);
  expect(server.requests).toHaveLength(1);
});

test('a dataset that is a link stays one, finds its images, and counts once beside its target', async () => {
  const { root, assert } = await workbench(undefined, {}, { 'shared/labels.json': '[]' });
  const link = join(root, 'mine.json');
  symlinkSync(join(root, 'shared/labels.json'), link);
  await assert('shot', { ...input, image: png });
  expect(await runCli(root, ['calibrate', '--harvest', 'mine.json'])).toMatchObject({ code: 0 });
  const both = await runCli(root, [
    'calibrate',
    'mine.json',
    'shared/labels.json',
    '--confirm-all',
    '--json',
  ]);
  expect(calibratedPasses(both)).toEqual([true]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(JSON.parse(readFileSync(link, 'utf8'))).toMatchObject([{ reviewed: true }]);
});
