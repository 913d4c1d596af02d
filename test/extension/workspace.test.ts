import { accessSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { parse } from 'dotenv';
import { expect, onTestFinished, test, vi } from 'vitest';
import { applyTextEdits } from '../../src/calibration/dataset/edit.js';
import { modelSetting } from '../../src/extension/models/model-setting.js';
import { firstResults } from '../../src/extension/workspace/first-results.js';
import { pathKey } from '../../src/extension/workspace/path-key.js';
import { ProjectResults } from '../../src/extension/workspace/project-results.js';
import { ResultsOwner, withChanges } from '../../src/extension/workspace/result-changes.js';
import { writeResult } from '../../src/store/results.js';
import { createProject } from '../support/temp-project.js';
import { passed } from './ran.js';

// Root may write anywhere, so a mode cannot make a folder read-only in every test run.
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  return { ...fs, accessSync: vi.fn(fs.accessSync), readdirSync: vi.fn(fs.readdirSync) };
});

function liveProject() {
  const project = createProject();
  onTestFinished(project.remove);
  return { ...project, live: new ProjectResults(project.root, () => true) };
}

test('a result at D:\\my app\\a.spec.ts is matched to the document d:\\my app\\a.spec.ts', () => {
  expect(pathKey(win32.resolve('D:\\my app', 'a.spec.ts'), 'win32')).toBe(
    pathKey('d:\\my app\\a.spec.ts', 'win32'),
  );
  expect(pathKey('/app/A.spec.ts', 'linux')).not.toBe(pathKey('/app/a.spec.ts', 'linux'));
});

test('reads only what changed, in a folder that comes and goes', async () => {
  const { root, live } = liveProject();
  expect(await live.refresh()).toBe(false);
  writeResult(root, passed());
  writeResult(root, { ...passed(), ordinal: 1 });
  await live.refresh();
  const [first] = live.results;
  expect(await live.refresh()).toBe(false);

  writeResult(root, { ...passed(), ordinal: 1, outcome: 'fail' });
  await live.refresh();
  expect(live.results.map(({ outcome }) => outcome)).toEqual(['pass', 'fail']);
  expect(live.results[0]).toBe(first);

  rmSync(join(root, '.judge'), { recursive: true });
  expect(await live.refresh()).toBe(true);
  expect(live.results).toEqual([]);
});

test('the first screenful holds no result that a later run has left behind', () => {
  const { root } = liveProject();
  for (let at = 0; at < 40; at++) {
    writeResult(root, { ...passed(), title: [`test ${at}`], ordinal: 1 });
    writeResult(root, { ...passed(), title: [`test ${at}`], run: 'second', at: 2, outcome: 'fail' });
  }
  expect(firstResults([root]).map(({ result }) => result.outcome)).toEqual(Array(30).fill('fail'));
});

/** The host's copy of one project. `sync` gives how many results crossed from the worker, if it sent anything. */
function mirrorOf(root: string) {
  const mirror = {
    owner: new ResultsOwner(),
    shown: withChanges({ results: [] }, { root, ids: [], changed: [], problems: [] }),
    outcomes: () => mirror.shown.results.map(({ outcome }) => outcome),
    async sync() {
      const [changes] = structuredClone(await mirror.owner.changesIn([root], true));
      if (changes) mirror.shown = withChanges(mirror.shown, changes);
      return changes?.changed.length;
    },
  };
  return mirror;
}

test("the host's copy follows the worker's results, and is sent only those that changed", async () => {
  const { root } = liveProject();
  const mirror = mirrorOf(root);
  for (const ordinal of [0, 1, 2]) writeResult(root, { ...passed(), ordinal });
  expect([await mirror.sync(), await mirror.sync()]).toEqual([3, undefined]);
  const [first, , third] = mirror.shown.results;

  writeResult(root, { ...passed(), ordinal: 1, outcome: 'fail' });
  rmSync(join(root, `.judge/results/${third.id}.json`));
  expect([await mirror.sync(), mirror.outcomes()]).toEqual([1, ['pass', 'fail']]);
  expect(mirror.shown.results[0]).toBe(first);

  // A worker that starts again cannot know what the host has missed.
  mirror.owner = new ResultsOwner();
  rmSync(join(root, '.judge'), { recursive: true });
  expect([await mirror.sync(), mirror.outcomes()]).toEqual([0, []]);
});

test('results that cannot be read are not shown as they last were, and return once they can', async () => {
  const { root } = liveProject();
  const mirror = mirrorOf(root);
  writeResult(root, passed());
  await mirror.sync();
  writeResult(root, { ...passed(), outcome: 'fail' });
  vi.mocked(readdirSync).mockImplementation(() => {
    throw new Error('Permission denied');
  });
  onTestFinished(() => void vi.mocked(readdirSync).mockReset());
  expect([await mirror.sync(), await mirror.sync()]).toEqual([0, undefined]);
  expect(mirror.shown).toMatchObject({
    results: [],
    problems: [expect.stringContaining('Permission denied')],
  });
  vi.mocked(readdirSync).mockReset();
  await mirror.sync();
  expect([mirror.outcomes(), mirror.shown.problems]).toEqual([['fail'], []]);
});

test('says that results may be out of date for as long as their folder is read-only', async () => {
  const { root, live } = liveProject();
  writeResult(root, passed());
  await live.refresh();
  vi.mocked(accessSync).mockImplementationOnce(() => {
    throw Object.assign(new Error('read-only'), { code: 'EROFS' });
  });
  expect(await live.refresh()).toBe(true);
  expect(live.problems).toEqual([expect.stringMatching(/results is read-only.*may be out of date/)]);
  expect(await live.refresh()).toBe(true);
  expect(live.problems).toEqual([]);
});

test('a verdict made in the editor gives way to the run of its own test alone', async () => {
  const { root, live } = liveProject();
  const early = writeResult(root, { ...passed({ botResponse: 'a' }), run: 'editor', variant: 'editor' });
  writeResult(root, { ...passed({ botResponse: 'b' }), title: ['b'], at: 2 });
  await live.refresh();
  expect(live.results.map(({ id }) => id)).toContain(early.id);
  writeResult(root, { ...passed({ botResponse: 'a' }), at: 2 });
  await live.refresh();
  expect(live.results.map(({ run }) => run)).toEqual(['first', 'first']);
  expect(existsSync(join(root, `.judge/results/${early.id}.json`))).toBe(false);
});

test.each([
  ['', 'JUDGE_MODEL=new\n'],
  ['A=1', 'A=1\nJUDGE_MODEL=new\n'],
  [
    '# JUDGE_MODEL=a\nexport JUDGE_MODEL = "b" # why\r\nA=1\r\n',
    '# JUDGE_MODEL=a\nexport JUDGE_MODEL = new # why\r\nA=1\r\n',
  ],
  ['JUDGE_MODEL=a\nJUDGE_MODEL=\nA=1', 'JUDGE_MODEL=a\nJUDGE_MODEL=new\nA=1'],
])('Select Model edits the .env %j', (before, after) => {
  expect(applyTextEdits(before, modelSetting(undefined, 'new').editsOf(before))).toBe(after);
  const odd = 'embedded/my models/#2.gguf';
  expect(parse(applyTextEdits(before, modelSetting(undefined, odd).editsOf(before))).JUDGE_MODEL).toBe(odd);
});

test('Select Model edits the block of environments.json that is in force', () => {
  const { file, editsOf } = modelSetting({ value: 'b', source: 'env/environments.json (staging)' }, 'new');
  const text = '{ "common": { "JUDGE_MODEL": "a" }, /* ours */ "staging": { "JUDGE_MODEL": "b" } }';
  expect([file, applyTextEdits(text, editsOf(text))]).toEqual([
    'env/environments.json',
    text.replace('"b"', '"new"'),
  ]);
});
