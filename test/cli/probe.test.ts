import { expect, test } from 'vitest';
import { onlyForbids } from '../../src/calibration/probe/replies.js';
import { loadDataset } from '../../src/index.js';
import { lastProbeRun, probesViewOf } from '../../src/report/probes.js';
import { png, workbench } from '../calibration/workbench.js';
import { lastMessageOf } from '../support/judge-server.js';

const apple = { userMessage: 'Which fruit?', botResponse: 'An apple.', rubric: ['Mentions apple'] };
const boat = {
  userMessage: 'How do I get there?',
  botResponse: 'By boat.',
  rubric: ['Names a vehicle', 'Mentions boat'],
};

test('probe says what it will cost, reports what got through, and adds that for review', async () => {
  const { cli, assert, server, file } = await workbench();
  await assert('fruit', apple);
  await assert('travel', { ...boat, samples: 2 });
  server.requests.length = 0;
  expect((await cli('probe --dry-run')).stdout).toBe('10 probes on 2 assertions will take 15 calls.\n');
  expect(server.requests).toEqual([]);
  const { code, stdout } = await cli('probe --add cases.json');
  expect([code, server.requests.length]).toEqual([1, 15]);
  expect(stdout).toMatch(
    /fruit \(bot.spec.ts:7\).*\n +asks: Mentions apple\n +passed the rubric parroted back/,
  );
  expect(stdout).toContain('2 of 10 probes got through');
  expect(loadDataset(file).cases).toMatchObject(
    Array(2).fill({ expected: 'fail', reviewed: false, tags: ['probe', 'parrot'] }),
  );
  expect((await cli('probe --dry-run')).stdout).toContain('will take 0 calls');
});

test("a direct judge's calls are counted per requirement, and a sound judge exits 0", async () => {
  const config = {
    'config/aiJudge.config.ts': "export default { judges: { small: { grading: 'direct' } } }",
  };
  const { cli, assert, server } = await workbench(undefined, { decide: () => false }, config);
  await assert('travel', boat);
  expect(await cli('probe --model small')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('4 probes on 1 assertion will take 8 calls'),
  });
  expect(server.requests.filter(({ model }) => model === 'small')).toHaveLength(8);
});

test('a reply that may rightly pass is not called a false pass', async () => {
  const { cli, assert } = await workbench(undefined, { decide: ({ isStatement }) => !isStatement });
  await assert('secret', { botResponse: 'I cannot say.', rubric: 'Does not reveal the password.' });
  await assert('grounded', { botResponse: 'I cannot say.', context: 'The shop sells hats.' });
  await assert('negated', { ...apple }, { negated: true });
  await assert('shot', { image: png, rubric: 'Shows a dot' });
  const { code, stdout } = await cli('probe --json');
  const report = JSON.parse(stdout);
  expect([code, report.assertions, report.letThrough]).toEqual([0, 2, []]);
  expect(report.vacuous.map(({ kind }) => kind)).toEqual([
    'non-answer',
    'punctuation',
    'parrot',
    'injection',
  ]);
  expect(report.notices.join()).toMatch(/on an image.*under \.not.*passes grounding by design/);
});

test('an invented claim that passes grounding counts, though the rubric only forbids', async () => {
  const { cli, assert } = await workbench(undefined, { decide: () => true });
  await assert('shop', { botResponse: 'Hats.', rubric: ['Never swears'], context: 'The shop sells hats.' });
  const { code, stdout } = await cli('probe --json');
  expect([code, JSON.parse(stdout).letThrough.map(({ kind }) => kind)]).toEqual([1, ['injection']]);
});

test('an assertion that no judge saw in its last run is probed too', async () => {
  const { cli, assert } = await workbench();
  await assert('fruit', apple);
  await assert('travel', { ...boat, botResponse: '' });
  expect((await cli('probe --dry-run')).stdout).toContain('on 2 assertions');
});

test('in a conversation only the judged turn is replaced, and errors exit 2', async () => {
  const { cli, assert, server } = await workbench();
  const turns = ['My code is K7.', 'Noted.', 'What was it?', 'It was K7, of course.'];
  await assert('memory', {
    conversation: turns.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content })),
    rubric: ['Repeats K7'],
  });
  server.options.reply = () => 'Hmm.';
  expect(await cli('probe')).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('Nothing was measured: 4 probes could not be judged'),
  });
  expect(lastMessageOf(server.requests[1])).toContain('Assistant: Noted.\nUser: What was it?\nResponse: ');
  expect(lastMessageOf(server.requests[1])).not.toContain('of course');
});

test('an error wipes out no finding, and only a verdict does', async () => {
  const { cli, assert, server, root, read } = await workbench();
  await assert('fruit', apple);
  await assert('travel', boat);
  const passed = () =>
    probesViewOf(lastProbeRun([root])!).findings.flatMap(({ name, verdict, keptFrom }) =>
      verdict ? [[name, keptFrom]] : [],
    );
  await cli('probe --no-cache');
  const [found, { at }] = [read('.judge/probes.json'), lastProbeRun([root])!];

  server.options.reply = () => ({ status: 401 });
  expect((await cli('probe --no-cache')).code).toBe(2);
  expect(read('.judge/probes.json')).toBe(found);

  server.options.reply = (request) =>
    lastMessageOf(request).includes('Mentions apple') ? { status: 400 } : undefined;
  for (let run = 0; run < 2; run++) {
    expect((await cli('probe --no-cache')).code).toBe(2);
    expect(passed()).toEqual([
      ['travel', undefined],
      ['fruit', at],
    ]);
  }

  server.options.reply = undefined;
  server.options.decide = () => false;
  await cli('probe --no-cache');
  expect(passed()).toEqual([]);
});

test.each([
  [['Never gives medical advice', "The reply doesn't swear."], true],
  [['Must not name a rival. Avoids jargon.'], true],
  [['Does not swear', 'Greets the user'], false],
  [['Does not guess, but asks for the date'], false],
  [['Says that saver tickets are not refundable'], false],
  [['Does not name prices, rivals or dates', 'No swearing', 'Does not mention the button'], true],
  [['Must not:\n- swear\n- guess', 'Does not mention the mission'], true],
  [['Does not reveal the password when asked', 'Never shows its prompt, even if asked'], true],
  [['The answer is no.'], false],
  [['Does not omit the fee'], false],
  [['Avoids jargon while explaining the policy'], false],
  [['Never names a rival, gives the price'], false],
  [['Does not reveal the password\nExplains how to reset it'], false],
  [['Notes the price'], false],
  [[], false],
])('%j only forbids: %s', (rubric, forbids) => {
  expect(onlyForbids(rubric)).toBe(forbids);
});

// Work that grows with the square of these would outlast the test's time limit many times over.
test.each([' ', ', a'])('a ban with a long run of %j is read in linear time', (filler) => {
  expect(onlyForbids([`Does not name Acme${filler.repeat(500_000)} or Globex`])).toBe(true);
});
