import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { loadDataset } from '../../src/calibration/dataset/read.js';
import { planPrune } from '../../src/calibration/prune.js';
import { judgePlans } from '../../src/extension/rejudge/judge-plans.js';
import { planAgain } from '../../src/extension/rejudge/plan.js';
import { SourceTracker } from '../../src/extension/source/source-tracker.js';
import { ProjectResults } from '../../src/extension/workspace/project-results.js';
import { openProject } from '../../src/project/project.js';
import { readResults, writeResult } from '../../src/store/results.js';
import { readSnapshot } from '../../src/store/source-snapshots.js';
import { removeFiles } from '../../src/store/upkeep.js';
import { casesOf } from '../calibration/workbench.js';
import { calibratedPasses, runCli, runNode } from '../support/run-built.js';
import {
  assertingScript,
  expectSoundFolder,
  installed,
  labelledText,
  passesOf,
  temporaryFiles,
} from './day.js';

/** The editor's reader and its Re-judge command, without the window. */
function editorOn(root: string) {
  const live = new ProjectResults(root, () => true);
  const tracker = new SourceTracker((path) => readFileSync(path, 'utf8'));
  const actions = {
    withProgress: (_, work) => work(new AbortController().signal, { report: () => undefined }),
    report: (error) => expect.unreachable(error.message),
  };
  return {
    live,
    plan: (result) => planAgain(tracker, root, result),
    rejudge: (plans) =>
      judgePlans({ actions, openProject } as never, plans, {
        title: 'Re-judging',
        optionsFor: () => ({ cache: 'refresh' }),
        onVerdict: (_, judged) => writeResult(root, judged),
      }),
  };
}

test('eight workers, the command line and the editor share one folder, and nothing is lost', async () => {
  const cases = casesOf('pp ff pf fp '.repeat(6));
  const shares = Array.from({ length: 8 }, (_, worker) => cases.slice(worker * 2, worker * 2 + 10));
  const scripts = shares.map((share, worker) => [
    `w${worker}.js`,
    assertingScript(share.map(({ input }) => input)),
  ]);
  const { root, assert, read, server } = await installed(
    cases,
    {},
    { ...Object.fromEntries(scripts), 'mine.json': labelledText },
  );
  await assert('earlier', cases[0].input, { sites: [] });
  const editor = editorOn(root);

  let busy = true;
  const workers = Promise.all(scripts.map(([name]) => runNode(root, [name]))).finally(() => (busy = false));
  const command = async (line: string) => {
    const run = await runCli(root, line.split(' '));
    expect(run, line).toMatchObject({ code: 0 });
    return run;
  };
  const commandLine = async () => {
    const harvest = 'calibrate --harvest mine.json';
    const [calibrated] = await Promise.all(['calibrate cases.json --json', harvest].map(command));
    expect(calibratedPasses(calibrated)).toEqual(passesOf(cases));
    await Promise.all([harvest, harvest, 'report', 'cache prune'].map(command));
  };
  const editing = async () => {
    do {
      const seen = editor.live.results.map(({ id }) => id);
      await editor.live.refresh();
      expect(editor.live.problems).toEqual([]);
      expect(editor.live.results.map(({ id }) => id)).toEqual(expect.arrayContaining(seen));
      await editor.rejudge(await Promise.all(editor.live.results.slice(-2).map(editor.plan)));
      await sleep(200);
    } while (busy);
  };
  const [runs] = await Promise.all([workers, commandLine(), editing()]);

  expect(runs.map(({ stdout, stderr }) => stderr || JSON.parse(stdout))).toEqual(shares.map(passesOf));
  await editor.live.refresh();
  expect(editor.live.results).toHaveLength(81);
  expect(editor.live.results).toEqual(readResults(root));
  expectSoundFolder(root);
  expect(temporaryFiles(root)).toEqual([]);

  server.requests.length = 0;
  await Promise.all(['calibrate cases.json', 'calibrate --harvest mine.json'].map(command));
  expect(server.requests).toEqual([]);
  expect(loadDataset(`${root}/mine.json`).cases).toHaveLength(2 + cases.length);
  expect(read('mine.json').startsWith(labelledText.replace(/\s*\]\s*$/, ''))).toBe(true);
});

test('a re-judge that ends after the test ran again does not put the old pass over the new fail', async () => {
  const [good, bad] = casesOf('pp ff');
  const { root, write } = await installed(undefined, {}, { 'run.js': assertingScript([good.input]) });
  await runNode(root, ['run.js']);
  const editor = editorOn(root);
  const plan = await editor.plan(readResults(root)[0]);
  await editor.rejudge([plan]);
  expect(readResults(root)).toMatchObject([{ outcome: 'pass', rejudgedAt: expect.any(Number) }]);

  write('run.js', assertingScript([bad.input]));
  await runNode(root, ['run.js']);
  await editor.rejudge([plan]);
  expect(readResults(root)).toMatchObject([{ outcome: 'fail', verdict: { input: bad.input } }]);
});

test('a prune while the judge is at work does not cost a result the copy of its source', async () => {
  const script = assertingScript([casesOf('pp')[0].input]);
  const { root, server } = await installed(undefined, {}, { 'run.js': script });
  server.options.reply = () => {
    for (const { unwanted } of planPrune(root, 30)) removeFiles(root, unwanted);
    return undefined;
  };
  await runNode(root, ['run.js']);
  expect(readSnapshot(root, readResults(root)[0].sites[0].snapshot!)).toBe(script);
});
