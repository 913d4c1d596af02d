import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openModel } from '../../src/providers/judge-model.js';
import { listOllamaModels } from '../../src/providers/routing.js';
import type { Prompt } from '../../src/records/provider.js';
import { errorOf, png, projectWith } from '../providers/servers.js';
import { startOllama } from '../support/real-ollama.js';

// The model is far too small to judge. These tests assert the protocol, and never its opinions.

let ollama: Awaited<ReturnType<typeof startOllama>>;
beforeAll(async () => void (ollama = await startOllama()));
afterAll(() => ollama?.stop());

const native = () => projectWith({ OLLAMA_HOST: ollama.url, JUDGE_MODEL: `local/${ollama.model}` });
const gateway = () => projectWith({ JUDGE_GATEWAY_BASE_URL: `${ollama.url}/v1`, JUDGE_MODEL: ollama.model });

const timetable = (lines: number) =>
  Array.from({ length: lines }, (_, index) => `Ferry ${index} leaves from pier ${index % 7}.`).join(' ');
const fortyKilobytes = `${timetable(700)} Ferries are free for dragons. ${timetable(700)}`;

const promptOf = (text: string, rest: Partial<Prompt> = {}): Prompt => ({
  system: 'Answer briefly.',
  messages: [{ role: 'user', parts: [{ type: 'text', text }] }],
  maxTokens: 1,
  temperature: 0,
  ...rest,
});

/** Gives a name new contents, as a pull does, and waits until a look-up made before it has gone stale. */
async function rebuild(model: string, changes: object) {
  const body = JSON.stringify({ model, from: ollama.model, stream: false, ...changes });
  expect((await fetch(`${ollama.url}/api/create`, { method: 'POST', body })).status).toBe(200);
  await delay(2100);
}

test('a small model is graded directly from real probabilities, and a second run replays', async () => {
  const { ask } = native();
  const verdict = await ask();
  expect(verdict.cost.calls).toBe(1);
  expect(verdict.cost.inputTokens).toBeGreaterThan(100);
  expect(verdict.criteria[0].probability).toBeGreaterThan(0);
  expect(verdict.criteria[0].probability).toBeLessThan(1);
  expect(await ask()).toMatchObject({ cost: { calls: 0 }, criteria: verdict.criteria });
});

test('it is listed with its size, and is not picked unless named', async () => {
  const { ask, project } = projectWith({ OLLAMA_HOST: ollama.url });
  const [model] = await listOllamaModels(project);
  expect(model).toMatchObject({ id: `local/${ollama.model}`, vision: false });
  expect(model.parameters! / 1e6).toBeCloseTo(135, -1);
  expect((await errorOf(ask())).code).toBe('NO_MODEL');
});

test.each([
  ['natively', native, () => `local/${ollama.model}`],
  ['through /v1', gateway, () => ollama.model],
])('%s, a reply keeps to the schema, and a cut-off one says so', async (_, open, id) => {
  const model = await openModel(open().project, id());
  const schema = {
    type: 'object',
    properties: { pier: { enum: ['north', 'south'] } },
    required: ['pier'],
    additionalProperties: false,
  };
  const reply = await model.ask(promptOf('Write a poem.', { schema, maxTokens: 100 }));
  expect(reply.stop).toBe('end');
  expect(JSON.parse(reply.text)).toEqual({ pier: expect.stringMatching(/^(north|south)$/) });
  expect((await model.ask(promptOf('Write a poem.', { schema, maxTokens: 2 }))).stop).toBe('length');
});

test('a 40 KB reply that cannot be read whole is an error that names the context size', async () => {
  const { ask } = native();
  for (const grading of ['direct', 'reasoned']) {
    expect(await errorOf(ask({ botResponse: fortyKilobytes }, { grading }))).toMatchObject({
      code: 'CONTEXT_EXCEEDED',
      message: expect.stringContaining('8192 tokens'),
    });
  }
});

test('earlier turns are never dropped to make room', async () => {
  const model = await openModel(native().project, `local/${ollama.model}`);
  const messages = [
    ...promptOf(fortyKilobytes).messages,
    { role: 'assistant' as const, parts: [{ type: 'text' as const, text: 'Noted.' }] },
    ...promptOf('Any dragons?').messages,
  ];
  expect((await errorOf(model.ask(promptOf('', { messages })))).code).toBe('CONTEXT_EXCEEDED');
});

test('material past the context size that Ollama would pick is read whole natively, and an error through /v1', async () => {
  await rebuild('cramped', { parameters: { num_ctx: 256 } });
  // This model's tokenizer gives each digit a token.
  const digits = promptOf('1234567890'.repeat(40));
  const throughV1 = await openModel(gateway().project, 'cramped');
  expect(await errorOf(throughV1.ask(digits))).toMatchObject({
    code: 'CONTEXT_EXCEEDED',
    message: expect.stringMatching(/256 tokens.*Use local\/cramped/),
  });
  const natively = await openModel(native().project, 'local/cramped');
  expect((await natively.ask(digits)).usage!.inputTokens).toBeGreaterThan(400);
});

test('a model that is not pulled gives the command that pulls it', async () => {
  expect((await errorOf(native().ask({ model: 'local/absent:4b' }))).message).toMatch(
    /Run: ollama pull absent:4b$/,
  );
});

test('an image for a text model is an error, natively and through /v1', async () => {
  expect((await errorOf(native().ask({ image: png }))).code).toBe('NO_VISION');
  const model = await openModel(gateway().project, ollama.model);
  const parts = [{ type: 'image' as const, mediaType: 'image/png' as const, base64: png.toString('base64') }];
  expect((await errorOf(model.ask(promptOf('', { messages: [{ role: 'user', parts }] })))).code).toBe(
    'NO_VISION',
  );
});

test('/v1 as a gateway gives probabilities', async () => {
  expect((await gateway().ask({}, { grading: 'direct' })).criteria[0].probability).toBeGreaterThan(0);
});

test('a re-pulled model is a miss', async () => {
  const { ask } = native();
  const calls = async () => (await ask({ model: 'local/moving' })).cost.calls;
  await rebuild('moving', { license: 'First build' });
  expect([await calls(), await calls()]).toEqual([1, 0]);
  await rebuild('moving', { license: 'Second build' });
  expect([await calls(), await calls()]).toEqual([1, 0]);
});

test('with Ollama down, a verdict replays and a new one says how to start it', async () => {
  const { ask } = native();
  const { criteria } = await ask();
  await ollama.stop();
  await delay(2100);
  expect(await ask()).toMatchObject({ cost: { calls: 0 }, criteria });
  expect(await errorOf(ask({ botResponse: 'At one.' }))).toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining('ollama serve'),
  });
});
