import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeSnapshot } from '../../src/store/source-snapshots.js';
import { casesOf, png, workbench } from '../calibration/workbench.js';

const id = 'a'.repeat(32);
const rubric = 'Mentions apple and mentions pear';
const kindsIn = (root, folder) =>
  readdirSync(join(root, '.judge', folder))
    .map((name) => name.replace(/-?[0-9a-f]{32}/, ''))
    .sort();

test('stats counts votes by model and by who asked', async () => {
  const { cli, assert, write } = await workbench(casesOf('pp ff'));
  expect((await cli('cache stats')).stdout).toContain('0 votes in 0 files');
  await cli('calibrate cases.json --model other');
  await assert('one', { botResponse: 'apple', rubric });
  write(`.judge/cache/vote-${id}.json`, '{"vers');
  expect(JSON.parse((await cli('cache stats --json')).stdout)).toMatchObject({
    votes: 3,
    damaged: 1,
    byModel: { other: 2, 'test-judge': 1 },
    byOrigin: { calibration: 2, test: 1 },
  });
});

test('prune removes what nothing refers to, and all that is in use still replays', async () => {
  const { cli, assert, write, root, server } = await workbench(casesOf('pp'));
  await cli('calibrate cases.json');
  await assert('one', { image: png, rubric: 'Shows a dot and a line' }, { run: 'old', ordinal: 1, at: 1 });
  takeSnapshot(root, 'package.json');
  const sites = [{ file: 'bot.spec.ts', line: 1, column: 1, snapshot: takeSnapshot(root, 'bot.spec.ts') }];
  await assert('one', { botResponse: 'apple', rubric }, { sites });
  write(`.judge/cache/vote-${id}.json.1`, '{');
  utimesSync(join(root, `.judge/cache/vote-${id}.json.1`), 0, 0);
  write(`.judge/cache/vote-${id}.json.2`, '{');
  const before = kindsIn(root, 'cache');
  expect((await cli('cache prune --older-than 0 --dry-run')).stdout).toMatch(/Would remove.*1 vote /);
  expect(kindsIn(root, 'cache')).toEqual(before);

  expect((await cli('cache prune')).stdout).toContain('0 votes');
  expect(kindsIn(root, 'results')).toEqual(['.json', 'source.json']);
  await cli('cache prune --older-than 0');
  expect(kindsIn(root, 'cache')).toEqual(['split.json', 'vote.json', 'vote.json', 'vote.json.2']);
  server.requests.length = 0;
  await cli('calibrate cases.json');
  await assert('one', { botResponse: 'apple', rubric });
  expect(server.requests).toEqual([]);

  for (const file of ['bot.spec.ts', 'cases.json']) rmSync(join(root, file));
  await cli('cache prune');
  expect([...kindsIn(root, 'results'), ...kindsIn(root, 'calibration')]).toEqual([]);
});

test('clear and prune leave a newer format, what it may refer to, and files that are not ours', async () => {
  const { cli, assert, write, root } = await workbench();
  await assert('one', { botResponse: 'apple', rubric });
  write(`.judge/cache/vote-${id}.json`, '{ "version": 99 }');
  write(`.judge/cache/image-${id}.png`, png);
  write('.judge/cache/README.md', 'Ours.');
  expect((await cli('cache clear')).stdout).toContain('1 file of a newer format left alone');
  await cli('cache prune --older-than 0');
  expect(kindsIn(root, 'cache')).toEqual(['README.md', 'image.png', 'vote.json']);
  expect(kindsIn(root, 'results')).toEqual(['.json']);
});
