import { expect, onTestFinished, test, vi } from 'vitest';
import { parseDataset } from '../../src/calibration/dataset/read.js';
import { reportOf } from '../../src/calibration/report.js';
import { calibrate, loadDataset } from '../../src/index.js';
import { openProject } from '../../src/project/project.js';
import { calibrationReportSchema } from '../../src/records/calibration.js';
import { readRun, readRuns } from '../../src/store/calibration-runs.js';
import { byLastWord, lastMessageOf } from '../support/judge-server.js';
import { casesOf, png, workbench } from './workbench.js';

const run = ({ project, file }, options = {}) => calibrate({ project, datasets: [file], ...options });
const numberOf = ({ response }) => Number(/\d+/.exec(response)[0]);
const confusionOf = ({ truePass, trueFail, falsePass, falseFail }) => ({
  truePass,
  trueFail,
  falsePass,
  falseFail,
});

test("results stay in the dataset's order when replies arrive out of order, and a second run is free", async () => {
  const bench = await workbench(casesOf('pp fp ff pf pp'), { delayMs: (call) => 100 - call * 20 });
  const progress = [];
  const report = calibrationReportSchema.parse(
    await run(bench, { onProgress: ({ done }) => progress.push(done) }),
  );
  expect(report.reports[0]).toMatchObject({
    judge: 'test-judge',
    accuracy: 0.6,
    falsePass: 1,
    falseFail: 1,
    cost: { calls: 5 },
  });
  expect(report.reports[0].results.map(({ name, actual }) => `${name} ${actual}`)).toEqual([
    'case-0 pass',
    'case-1 pass',
    'case-2 fail',
    'case-3 fail',
    'case-4 pass',
  ]);
  expect(progress).toEqual([0, 1, 2, 3, 4, 5]);
  expect((await run(bench)).reports[0]).toMatchObject({ accuracy: 0.6, cost: { calls: 0 } });
  expect(bench.server.requests).toHaveLength(5);
});

test("cases with the same sources are asked one after another, and reported in the dataset's order", async () => {
  const cases = ['apple', 'pear', 'plum', 'apple', 'pear', 'apple'].map((fruit, index) => ({
    name: `case-${index}`,
    expected: 'pass',
    input: { botResponse: `Stall ${index} has one apple.`, context: `We sell ${fruit}.` },
  }));
  const bench = await workbench(cases);
  vi.stubEnv('JUDGE_CONCURRENCY', '1');
  onTestFinished(() => vi.unstubAllEnvs());
  const { reports } = await run({ ...bench, project: openProject(bench.root) });
  const asked = bench.server.requests.map((request) => /We sell (\w+)/.exec(lastMessageOf(request))[1]);
  expect(asked).toEqual(['apple', 'apple', 'apple', 'pear', 'pear', 'plum']);
  expect(reports[0].results.map(({ actual }) => actual).join(' ')).toBe('pass fail fail pass fail pass');
});

test('unreviewed cases are not judged and count in no figure', async () => {
  const [first, second, drafted] = casesOf('pp fp pp');
  const bench = await workbench([first, second, { ...drafted, reviewed: false, judgeSaid: 'pass' }]);
  expect(await run(bench)).toMatchObject({ cases: 2, unreviewed: 1, reports: [{ accuracy: 0.5 }] });
  expect(bench.server.requests).toHaveLength(2);
});

test("a case's own judge never replaces the one being measured, and the report says so", async () => {
  const bench = await workbench(
    casesOf('pp').map((one) => ({ ...one, input: { ...one.input, jury: ['a', 'b'], samples: 3 } })),
  );
  const { notices } = await run(bench, { judges: [{ model: 'measured' }] });
  expect(bench.server.requests.map(({ model }) => model)).toEqual(['measured']);
  expect(notices.join()).toMatch(/"jury" is ignored.*"samples" is ignored/);
});

test('a recorded run follows flipped, moved, renamed and edited cases with no call', async () => {
  const cases = casesOf('pp fp ff');
  const bench = await workbench(cases);
  const live = await run(bench, { gates: { maxFalsePass: 0 } });
  const recorded = readRun(bench.root, [bench.file]);
  const again = (now) => reportOf(recorded, [parseDataset(JSON.stringify(now), bench.file)]);
  expect(readRuns(bench.root)).toEqual([recorded]);
  expect(reportOf(recorded, [loadDataset(bench.file)])).toEqual(live);
  expect(live.status).toBe('failed');
  expect(again([cases[2], { ...cases[1], name: 'renamed', expected: 'pass' }, cases[0]])).toMatchObject({
    status: 'met',
    reports: [{ accuracy: 1 }],
  });
  expect(
    again([cases[0], cases[2], { ...cases[1], input: { ...cases[1].input, botResponse: 'Other' } }]),
  ).toMatchObject({ status: 'unmeasured', reports: [{ judged: 2, pending: 1 }] });
  expect(bench.server.requests).toHaveLength(3);
});

test('tags, labelled requirements and thresholds have their own figures', async () => {
  const rubric = ['Mentions apple', 'Mentions pear'];
  const bench = await workbench([
    {
      expected: 'fail',
      tags: ['sly'],
      requirements: [true, false],
      input: { botResponse: 'apple, no pear', rubric },
    },
    {
      expected: 'pass',
      tags: ['plain'],
      requirements: [true, null],
      input: { botResponse: 'apple', rubric },
    },
    { expected: 'pass', tags: ['plain'], input: { botResponse: 'apple', rubric, minScore: 50 } },
    {
      expected: 'fail',
      requirements: [false, false],
      input: { botResponse: 'plum', rubric: 'Mentions apple; Mentions pear' },
    },
  ]);
  const [report] = (await run(bench)).reports;
  expect(report.results.map(({ actual }) => actual)).toEqual(['pass', 'fail', 'pass', 'fail']);
  expect(report.results[0].letThrough).toEqual([1]);
  expect(report.tags).toMatchObject([
    { name: 'sly', falsePass: 1 },
    { name: 'plain', accuracy: 0.5 },
  ]);
  expect(report.requirements).toMatchObject({
    overall: { judged: 5, falsePass: 1 },
    each: [{ name: 'Mentions pear', judged: 2 }, { accuracy: 1 }],
  });
  expect(report.thresholds).toMatchObject([
    { minScore: 50, accuracy: 0.75 },
    { minScore: 100, accuracy: 0.25 },
  ]);
});

test.each([
  [5, /^The difference is real: sharp alone was right on 5 cases, and lax alone on 0 \(p = 0.031\)/],
  [4, /^The difference could be chance/],
  [0, /^No difference/],
])('%i wins to none is put in words', async (wins, summary) => {
  const bench = await workbench(casesOf('pp '.repeat(3) + 'ff '.repeat(wins)), {
    decide: (asked) => asked.model === 'lax' || byLastWord(asked),
  });
  const { comparisons } = await run(bench, { judges: [{ model: 'lax' }, { model: 'sharp' }] });
  expect(comparisons).toMatchObject([{ wins: [0, wins], summary: expect.stringMatching(summary) }]);
});

test('the juries worked out for free are what those juries really give', async () => {
  const wrongOn = { a: [0, 1], b: [2, 1], c: [3] };
  const bench = await workbench(casesOf('pp ff pp ff'), {
    decide: (asked) => byLastWord(asked) !== wrongOn[asked.model].includes(numberOf(asked)),
  });
  const { juries } = await run(bench, { judges: Object.keys(wrongOn).map((model) => ({ model })) });
  const real = await run(bench, { judges: juries.map(({ judges }) => ({ jury: judges })) });
  expect(juries).toHaveLength(4);
  expect(juries.map(confusionOf)).toEqual(real.reports.map(confusionOf));
  expect(juries.at(-1)).toMatchObject({ judges: ['a', 'b', 'c'], accuracy: 0.75 });
  expect(bench.server.requests).toHaveLength(12);
});

test("a direct judge's suggested cut, pasted into the config, gives its figures with no call", async () => {
  const bench = await workbench(casesOf('pp ff '.repeat(5)), {
    decide: (asked) => (byLastWord(asked) ? 0.905 : 0.705),
  });
  const [{ cut, accuracy, chance }] = (await run(bench, { judges: [{ grading: 'direct' }] })).reports;
  expect([accuracy, chance.summary]).toEqual([0.5, expect.stringContaining('cannot be told from chance')]);
  expect(cut).toMatchObject({
    current: 0.6,
    suggested: 0.81,
    improves: true,
    crossValidated: { accuracy: 1 },
  });
  bench.write('config/aiJudge.config.ts', `export default { ${cut.configLine} };`);
  expect((await run(bench, { project: openProject(bench.root) })).reports[0]).toMatchObject({
    accuracy: 1,
    cost: { calls: 0 },
    chance: { beaten: true },
    cut: { improves: false },
  });
});

test('a suggested cut holds the rubric and the grounding each to the threshold, as a verdict does', async () => {
  const cases = casesOf('pp ff '.repeat(5)).map(({ input, ...labelled }) => ({
    ...labelled,
    input: { ...input, botResponse: `${input.botResponse}. Two. Three.`, context: 'All.', minScore: 75 },
  }));
  const bench = await workbench(cases, {
    decide: (asked) => (asked.isStatement ? 0.99 : byLastWord(asked) ? 0.905 : 0.705),
  });
  const [{ cut }] = (await run(bench, { judges: [{ grading: 'direct' }] })).reports;
  expect(cut).toMatchObject({ suggested: 0.81, improves: true, crossValidated: { accuracy: 1 } });
});

test('cross-validation does not credit a cut with the cases that chose it', async () => {
  const probabilities = [0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 0.9, 0.1, 0.205, 0.1];
  const bench = await workbench(casesOf('pp ff '.repeat(5)), {
    decide: (asked) => probabilities[numberOf(asked)],
  });
  const [{ cut }] = (await run(bench, { judges: [{ grading: 'direct' }] })).reports;
  expect(cut.suggested).toBeLessThanOrEqual(0.2);
  expect(cut).toMatchObject({ improves: false, crossValidated: { falseFail: 1 } });
});

test('a judge that is refused outright is given up on, and its cached votes still count', async () => {
  const cases = casesOf('pp '.repeat(200));
  const bench = await workbench(cases.slice(-1));
  await run(bench);
  bench.write('cases.json', JSON.stringify(cases));
  bench.server.options.reply = () => ({ status: 401 });
  const report = await run(bench);
  expect(report).toMatchObject({ status: 'unmeasured', reports: [{ judged: 1, errors: 199 }] });
  expect(report.reports[0].results[198].error.code).toBe('AUTH');
  expect(bench.server.requests.length).toBeLessThan(60);
});

test.each([
  { minAccuracy: 0.9 },
  { gates: { minAcuracy: 0.9 } },
  { gates: { minAccuracy: 90 } },
  { judges: [{}, { jury: ['a', 'a'] }] },
])('%j is refused before any call', async (options) => {
  const bench = await workbench(casesOf('pp'));
  await expect(run(bench, options)).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect(bench.server.requests).toEqual([]);
});

test('a false-pass rate that too few cases stand behind says so', async () => {
  const { reports } = await run(await workbench(casesOf('pp ff')), { gates: { maxFalsePassRate: 0.05 } });
  expect(reports[0].gates).toMatchObject([
    { met: true, summary: expect.stringContaining('too few to rule out 95%') },
  ]);
});

test('material that is labelled both ways is pointed out', async () => {
  const [one] = casesOf('pp');
  const { notices } = await run(await workbench([one, { ...one, expected: 'fail' }]));
  expect(notices).toEqual([expect.stringContaining('with the opposite label')]);
});

test('a judge without vision measures nothing on a set with images, and the report says what to do', async () => {
  const input = { image: `data:image/png;base64,${png.toString('base64')}`, rubric: ['Shows an apple'] };
  const refusal = { status: 400, body: { error: { message: 'This model does not support images' } } };
  const bench = await workbench([...casesOf('pp'), { expected: 'pass', input }], {
    reply: (request) => (JSON.stringify(request).includes('image_url') ? refusal : undefined),
  });
  expect(await run(bench)).toMatchObject({
    status: 'unmeasured',
    notices: [expect.stringContaining('Move the cases with images to a dataset of their own')],
  });
  expect(await run(bench, { limit: 1 })).toMatchObject({ status: 'met', notices: [] });
});
