import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { earlierJudges, findLeaving } from '../../src/calibration/leaving.js';
import { confirmLeaving } from '../../src/cli/confirm-leaving.js';
import { serverAt } from '../../src/providers/destination.js';
import { workbench } from '../calibration/workbench.js';
import { projectWith, serveOllama } from '../providers/servers.js';
import { startJudgeServer } from '../support/judge-server.js';
import { runNode } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';

const secret = { userMessage: 'My PIN?', botResponse: 'It is 4921, apple.', rubric: ['Mentions apple'] };
const boat = { userMessage: 'How do I get there?', botResponse: 'By boat.', rubric: ['Mentions boat'] };
const configFile = 'config/aiJudge.config.ts';
const naming = (model: string) => `export default { judges: { support: { model: '${model}' } } };`;

/** Tests run on the workbench's gateway. `env` names a hosted judge in its place. */
async function withHosted(files = {}) {
  const hosted = await startJudgeServer();
  onTestFinished(() => hosted.close());
  const keys = { OPENAI_BASE_URL: hosted.url, OPENAI_API_KEY: 'sk-1' };
  return {
    ...(await workbench(undefined, {}, files)),
    hosted,
    keys,
    env: { ...keys, JUDGE_MODEL: 'openai/gpt' },
  };
}

test.each(['results', 'the cache alone'])(
  'probe asks the judge that each assertion had, by %s',
  async (from) => {
    const { assert, cli, server, hosted, env, root } = await withHosted();
    await assert('pin', secret);
    if (from !== 'results') rmSync(join(root, '.judge/results'), { recursive: true });
    expect((await cli('probe', env)).stdout).toContain('judged by test-judge');
    expect([server.requests.length, hosted.requests.length]).toEqual([5, 0]);
  },
);

test("probe does not try a locally judged answer on another assertion's hosted judge", async () => {
  const { assert, cli, hosted, keys } = await withHosted();
  projectWith(keys);
  await assert('pin', secret);
  await assert('travel', { ...boat, model: 'openai/gpt' });
  await cli('probe');
  expect(hosted.requests.length).toBeGreaterThan(1);
  expect(JSON.stringify(hosted.requests)).not.toContain('4921');
});

test.each([
  ['openai/gpt', 'OPENAI_BASE_URL'],
  ['test-judge', 'JUDGE_GATEWAY_BASE_URL'],
])(
  "material that errored on %s at the user's own address is not probed at another",
  async (model, variable) => {
    const { cli, server, hosted, keys, root, write } = await withHosted();
    const at = ({ url }: { url: string }) => ({ ...keys, JUDGE_MODEL: model, [variable]: url });
    installBuild(root, ['@playwright/test']);
    write(
      'bot.js',
      `import { expect } from 'judge-lens/playwright'; await expect(${JSON.stringify(secret)}).toPassRubric();`,
    );
    server.options.reply = () => 'Lovely weather.';
    expect((await runNode(root, ['bot.js'], { env: at(server) })).code).toBe(1);
    expect(await cli('probe', at(hosted))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Nothing was sent'),
    });
    expect(hosted.requests).toEqual([]);
    server.options.reply = undefined;
    expect((await cli('probe', at(server))).stdout).toContain(`judged by ${model}`);
  },
);

test('with no terminal, probe refuses a name that now means another server, until it is named', async () => {
  const { assert, cli, hosted, keys, write } = await withHosted({ [configFile]: naming('test-judge') });
  await assert('pin', { ...secret, model: 'support' });
  write(configFile, naming('openai/gpt'));
  expect(await cli('probe', keys)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(
      /support \(test-judge\).*support \(openai\/gpt\).*Nothing was sent.*--model/,
    ),
  });
  expect(hosted.requests).toEqual([]);
  await cli('probe --model support', keys);
  expect(hosted.requests).toHaveLength(4);
});

test('calibrate refuses to take harvested cases to another server, until that judge is named once', async () => {
  const { assert, cli, hosted, env, read, write } = await withHosted();
  await assert('pin', secret);
  await cli('calibrate --harvest cases.json');
  write('cases.json', read().replace('Mentions apple', 'Names an apple'));
  expect(await cli('calibrate cases.json --confirm-all', env)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/1 case was last given to test-judge.*openai\/gpt.*--model/),
  });
  expect(hosted.requests).toEqual([]);
  expect((await cli('calibrate cases.json')).code).toBe(0);
  expect((await cli('calibrate cases.json --model openai/gpt', env)).code).toBe(0);
  expect((await cli('calibrate cases.json --no-cache', env)).code).toBe(0);
  expect(hosted.requests).toHaveLength(2);
});

test('calibrate remembers the judge of a run that kept no cache', async () => {
  const { cli, hosted, env, write } = await withHosted();
  write('cases.json', JSON.stringify([{ name: 'pin', expected: 'pass', input: secret }]));
  expect((await cli('calibrate cases.json --no-cache')).code).toBe(0);
  expect((await cli('calibrate cases.json', env)).stderr).toContain('last given to test-judge');
  expect(hosted.requests).toEqual([]);
});

test('a case with another reply is guarded for its question, though another judge has had its source', async () => {
  const { assert, cli, hosted, env, keys, write } = await withHosted();
  projectWith(keys);
  const context = 'We go by boat, apple.';
  await assert('pin', { ...secret, context });
  await assert('travel', { ...boat, context, model: 'openai/gpt' });
  const writeCase = (input: object) =>
    write(
      'cases.json',
      JSON.stringify([{ expected: 'fail', input: { ...input, botResponse: 'No.', context } }]),
    );
  writeCase(secret);
  expect((await cli('calibrate cases.json', env)).stderr).toContain('1 case was last given to test-judge');
  expect(hosted.requests.filter((request) => JSON.stringify(request).includes('My PIN'))).toEqual([]);
  writeCase(boat);
  expect((await cli('calibrate cases.json', env)).code).toBe(0);
});

test('calibrate guards what a probe with no cache added', async () => {
  const { assert, cli, hosted, env } = await withHosted();
  await assert('pin', secret);
  expect((await cli('probe --no-cache --add cases.json', env)).stdout).toContain('Added');
  expect((await cli('calibrate cases.json --confirm-all', env)).stderr).toContain('Nothing was sent');
  expect(hosted.requests).toEqual([]);
});

test("the first release's votes of a gateway do not go to another that has the same id", async () => {
  const { assert, cli, hosted, root, read, write } = await withHosted();
  await assert('pin', secret);
  await cli('calibrate --harvest cases.json');
  for (const folder of ['.judge/results', '.judge/cache']) {
    for (const file of readdirSync(join(root, folder)).filter((name) => name.endsWith('.json')))
      write(`${folder}/${file}`, read(`${folder}/${file}`).replace(/"destination": ?\{[^}]*\},/g, ''));
  }
  for (const command of ['probe', 'calibrate cases.json --confirm-all'])
    expect((await cli(command, { JUDGE_GATEWAY_BASE_URL: hosted.url })).stderr).toContain('Nothing was sent');
  expect(hosted.requests).toEqual([]);
  expect((await cli('probe')).stdout).toContain('judged by test-judge');
});

const onOwnServer = { model: 'mine', destination: serverAt('http://gpu-box:8000/v1') };
const onOpenAi = { model: 'openai/gpt', destination: serverAt('https://api.openai.com/v1') };

test.each([
  ['a local judge', 'embedded/a/b-4B.gguf', false, [onOwnServer]],
  ['a local judge', 'local/here:8b', false, [onOwnServer]],
  ['a local judge', 'local/big:120b-cloud', true, [onOwnServer]],
  ['a local judge', 'local/copied:latest', true, [onOwnServer]],
  ['a local judge', 'behind-a-loopback-gateway', true, [onOwnServer]],
  ['a hosted judge', 'anthropic/claude', false, [onOpenAi]],
  ['a mixed jury', 'anthropic/claude', true, [onOwnServer, onOpenAi]],
  ['a local judge of the first release', 'anthropic/claude', true, [{ model: 'local/a' }]],
  ['a gateway of the first release', 'mine', false, [{ model: 'mine' }]],
  ['a hosted judge of the first release', 'anthropic/claude', false, [{ model: 'openai/gpt' }]],
  [
    'an error with no judge on record',
    'openai/gpt',
    true,
    earlierJudges({ error: { code: 'NO_MODEL', message: '' } }),
  ],
])('from %s to %s, asking first is %s', async (_, model, asks, earlier) => {
  const ollama = await serveOllama({ 'here:8b': {}, 'copied:latest': { cloud: true } });
  const { project } = projectWith({ OLLAMA_HOST: ollama.url, JUDGE_GATEWAY_BASE_URL: `${ollama.url}/v1` });
  const leaving = await findLeaving(project, [
    { voters: { jury: ['embedded/a/c-4B.gguf', model] }, pieces: [earlier] },
  ]);
  expect(leaving?.to).toBe(asks ? model : undefined);
  expect(ollama.asked).toEqual([]);
});

test.each([
  ['y\r', true],
  ['\r', false],
  ['\u0004', false],
])('at a terminal, the answer %j sends: %s', async (typed, sends) => {
  const [input, output] = [new PassThrough(), new PassThrough()].map((end) =>
    Object.assign(end, { isTTY: true }),
  );
  const spies = [
    vi.spyOn(process, 'stdin', 'get').mockReturnValue(input as never),
    vi.spyOn(process, 'stderr', 'get').mockReturnValue(output as never),
  ];
  const agreed = confirmLeaving({ count: 2, from: 'local/a', to: 'openai/b' }, 'case');
  for (const spy of spies) spy.mockRestore();
  input.write(typed);
  expect(
    await agreed.then(
      () => true,
      () => false,
    ),
  ).toBe(sends);
  expect(await text(output.end())).toMatch(/2 cases.*local\/a.*openai\/b.*Send it\?/s);
});
