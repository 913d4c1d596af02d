import { once } from 'node:events';
import { mkdirSync, rmSync, utimesSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editDatasetFile } from '../../src/calibration/dataset/write.js';
import { addCases } from '../../src/calibration/dataset/add-cases.js';
import { judge } from '../../src/engine/judge.js';
import { casesOf, png, workbench } from '../calibration/workbench.js';

const rubric = ['Mentions apple', 'Mentions pear'];

test('harvest, flip a label, calibrate: the gate fails on the false pass', async () => {
  const { cli, assert, read, write, server } = await workbench();
  await assert('both', { botResponse: 'apple and pear', rubric });
  await assert('neither', { botResponse: 'plum', rubric }, { negated: true });
  await assert('half', { botResponse: 'apple', rubric, minScore: 50 });
  await assert('twice', { botResponse: 'plum', rubric });
  expect((await cli('calibrate --harvest cases.json')).stdout).toContain('Added 3 cases');
  const { cases } = JSON.parse(read());
  expect(cases[0]).toMatchObject({
    name: 'half',
    expected: 'pass',
    judgeSaid: 'pass',
    reviewed: false,
    input: { minScore: 50 },
    source: 'bot.spec.ts:7',
  });
  expect(cases.map(({ expected }) => expected).sort()).toEqual(['fail', 'pass', 'pass']);
  expect(await cli('calibrate cases.json')).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/3 unreviewed cases.*--confirm-all/s),
  });

  write('cases.json', read().replace('"expected": "pass"', '"expected": "fail" /* mine */'));
  expect(await cli('calibrate cases.json --max-false-pass 0')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('FALSE PASS  half'),
  });
  expect(JSON.parse((await cli('calibrate cases.json --confirm-all --json')).stdout)).toMatchObject({
    cases: 3,
    unreviewed: 0,
  });
  expect(server.requests).toHaveLength(3);

  const labelled = read();
  await assert('both', { botResponse: 'pear and apple', rubric });
  expect((await cli('calibrate --harvest cases.json')).stdout).toContain('Added 1 case ');
  expect(read().startsWith(labelled.replace(/\s*\]\s*\}\s*$/, ''))).toBe(true);
});

test('harvest takes what only the cache remembers, and nothing from calibration, probes or custom checks', async () => {
  const { cli, assert, read, root, project } = await workbench(casesOf('pp ff'));
  await cli('calibrate cases.json');
  await assert(
    'custom',
    { botResponse: 'by schema', rubric },
    { agent: { name: 'c', appJudge: false, custom: true, context: { messages: 'all', tools: 'none' } } },
  );
  rmSync(join(root, '.judge/cache'), { recursive: true });
  await cli('calibrate cases.json');
  expect(await cli('calibrate --harvest new.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing to harvest'),
  });
  await judge({ userMessage: 'Fruit?', botResponse: 'From CI', rubric, jury: ['a', 'b'] }, { project });
  await cli('probe');
  await cli('calibrate --harvest new.json');
  expect(JSON.parse(read('new.json')).cases.map(({ input }) => input)).toEqual([
    { userMessage: 'Fruit?', botResponse: 'From CI', rubric },
  ]);
});

test('images are copied beside the dataset, which then needs nothing from .judge', async () => {
  const { cli, assert, read, root } = await workbench(undefined, { decide: () => true });
  await assert('shot', { image: png, rubric: 'Shows a dot' });
  await cli('calibrate --harvest sets/mine.json');
  expect((await cli('calibrate --harvest sets/mine.json')).stdout).toContain('already holds');
  expect(JSON.parse(read('sets/mine.json')).cases[0].input.image).toMatch(/^mine-images\/\w+\.png$/);
  rmSync(join(root, '.judge'), { recursive: true });
  expect(await cli('calibrate sets/mine.json --confirm-all')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('(1/1)'),
  });
});

test('a broken dataset is left as it is, and the lock of a killed writer is taken over', async () => {
  const { cli, assert, read, write, root } = await workbench();
  await assert('one', { botResponse: 'apple', rubric });
  write('cases.json', '[{');
  expect([(await cli('calibrate --harvest cases.json')).code, read()]).toEqual([2, '[{']);
  mkdirSync(join(root, 'new.json.lock'));
  utimesSync(join(root, 'new.json.lock'), 0, 0);
  expect((await cli('calibrate --harvest new.json')).stdout).toContain('Added 1 case ');
});

test('a reply that was redacted is not harvested again, at any threshold', async () => {
  const { cli, assert, read, write } = await workbench();
  const input = { botResponse: 'apple for card 4111', rubric };
  await assert('card', input);
  await cli('calibrate --harvest cases.json');
  const redacted = read().replaceAll('4111', 'XXXX');
  write('cases.json', redacted);
  await assert('half', { ...input, minScore: 50 });
  expect((await cli('calibrate --harvest cases.json')).stdout).toContain('already holds');
  expect(read()).toBe(redacted);
});

test('one reply that fails one assertion and passes another is harvested as both, once', async () => {
  const { cli, assert, read } = await workbench();
  await assert('whole', { botResponse: 'apple', rubric });
  await assert('half', { botResponse: 'apple', rubric, minScore: 50 }, { matcher: 'toScoreAtLeast' });
  await cli('calibrate --harvest cases.json');
  await cli('calibrate --harvest cases.json');
  const { cases } = JSON.parse(read());
  expect(cases.map(({ name, expected }) => `${name} ${expected}`).sort()).toEqual([
    'half pass',
    'whole fail',
  ]);
  expect(new Set(cases.map(({ id }) => id)).size).toBe(2);
});

test('a label that is saved while a harvest works on 3,000 cases is kept', async () => {
  const { cli, assert, read, write, root, file } = await workbench(casesOf('pp '.repeat(3000)));
  await assert('new', { botResponse: 'apple', rubric });
  const flipNext = () => write('cases.json', read().replace('"pass"', '"fail"'));
  const lockWatcher = watch(root, { signal: AbortSignal.timeout(60_000) });
  const harvest = cli('calibrate --harvest cases.json');
  await once(lockWatcher, 'change');
  lockWatcher.close();
  flipNext();
  expect(await harvest).toMatchObject({ code: 0, stdout: expect.stringContaining('Added 1 case ') });

  // The same, with the save sure to fall between the reading and the writing.
  const saves = [flipNext];
  await editDatasetFile(file, (source) => {
    saves.pop()?.();
    return addCases(
      source,
      [{ name: 'newer', expected: 'pass', input: { botResponse: 'pear', rubric } }],
      root,
    );
  });
  const { cases } = JSON.parse(read());
  expect([cases.length, ...cases.slice(0, 3).map(({ expected }) => expected)]).toEqual([
    3002,
    'fail',
    'fail',
    'pass',
  ]);
});

test('a missing image holds up no harvest, and is pointed out', async () => {
  const [plain, pictured] = casesOf('pp pp');
  const { cli, assert } = await workbench([
    plain,
    { ...pictured, input: { ...pictured.input, image: 'gone.png' } },
  ]);
  await assert('new', { botResponse: 'apple', rubric });
  expect(await cli('calibrate --harvest cases.json')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('gone.png'),
  });
  expect((await cli('calibrate cases.json')).code).toBe(2);
});

test('a model’s labels are measured, and said to be a model’s', async () => {
  const [first, second] = casesOf('pp ff');
  const { cli, write } = await workbench();
  write('cases.json', JSON.stringify({ labelledBy: 'model', cases: [first, { ...second, reviewed: true }] }));
  expect(JSON.parse((await cli('calibrate cases.json --json')).stdout)).toMatchObject({
    cases: 2,
    modelLabelled: 1,
    notices: expect.arrayContaining(['No person has checked the 1 model-labelled case.']),
  });
});
