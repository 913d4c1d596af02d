import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ollamaHostOf } from '../../src/providers/ollama/ollama-host.js';
import { answerPrompt } from '../support/judge-server.js';
import {
  completion,
  errorOf,
  type FakeModel,
  type Handler,
  hang,
  numbered,
  ollamaReply,
  passing,
  png,
  pngBase64,
  projectWith,
  serve,
  serveOllama,
} from './servers.js';

async function ollamaWith(model: FakeModel, handle?: Handler, version?: string) {
  const server = await serveOllama({ 'judge:latest': model, 'other:latest': {} }, handle, version);
  return { ...server, ...projectWith({ OLLAMA_HOST: server.url, JUDGE_MODEL: 'local/judge' }) };
}
const overflow = () =>
  Response.json({ error: 'the input length exceeds the context length' }, { status: 400 });
const ofBytes = (bytes: number) => ({ botResponse: 'It leaves at noon. '.repeat(bytes / 19) });

test.each([
  [undefined, 'http://127.0.0.1:11434'],
  ['gpu-box', 'http://gpu-box:11434'],
  ['gpu-box:80', 'http://gpu-box'],
  ['gpu-box:8080/ollama/', 'http://gpu-box:8080/ollama'],
  [':1234', 'http://127.0.0.1:1234'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['::1', 'http://[::1]:11434'],
  ['[::]:9', 'http://[::1]:9'],
  ['[::1]', 'http://[::1]:11434'],
  [' "gpu-box" ', 'http://gpu-box:11434'],
  ['http://gpu-box', 'http://gpu-box'],
  ['https://gpu-box/', 'https://gpu-box'],
  ['http://gpu-box:11434/v1', 'http://gpu-box:11434'],
])('OLLAMA_HOST=%s means %s', (spelling, address) => {
  expect(ollamaHostOf(projectWith({ OLLAMA_HOST: spelling }).project.settings)).toBe(address);
});

test('JUDGE_OLLAMA_BASE_URL outranks OLLAMA_HOST, and a bad one is named', () => {
  const hostFor = (value: string) =>
    ollamaHostOf(projectWith({ JUDGE_OLLAMA_BASE_URL: value }).project.settings);
  expect(hostFor('gpu-box')).toBe('http://gpu-box:11434');
  expect(() => hostFor('gpu box')).toThrow('JUDGE_OLLAMA_BASE_URL');
});

test('a request forbids truncation, turns thinking and penalties off, and carries the schema', async () => {
  const { ask, asked } = await ollamaWith({});
  expect(await ask()).toMatchObject({ pass: true, cost: { inputTokens: 300, outputTokens: 20 } });
  expect(asked[0]).toMatchObject({
    path: '/api/chat',
    body: {
      truncate: false,
      shift: false,
      think: false,
      format: { required: ['r1'] },
      options: { num_ctx: 8192, temperature: 0, repeat_penalty: 1 },
    },
  });
});

test('a thinking model is asked through /api/generate, where the schema holds with thinking off', async () => {
  const { ask, asked } = await ollamaWith({ capabilities: ['completion', 'thinking'] }, () =>
    ollamaReply({ message: undefined, response: passing }),
  );
  expect((await ask()).pass).toBe(true);
  expect(asked[0]).toMatchObject({
    path: '/api/generate',
    body: {
      think: false,
      truncate: false,
      system: expect.stringContaining('judge'),
      prompt: expect.stringContaining('noon'),
    },
  });
});

test('a model that cannot stop thinking gets room for it', async () => {
  const { ask, asked } = await ollamaWith({
    capabilities: ['completion', 'thinking'],
    architecture: 'gptoss',
  });
  await ask();
  expect(asked[0]).toMatchObject({
    path: '/api/chat',
    body: { think: 'low', options: { num_predict: 4596 } },
  });
});

test('the context grows for long material and does not shrink again', async () => {
  const { ask, asked } = await ollamaWith({});
  for (const bytes of [100, 5000, 40_000, 200]) await ask(ofBytes(bytes));
  expect(asked.map(({ body }) => body.options.num_ctx)).toEqual([8192, 8192, 16_384, 16_384]);
});

test.each([
  ['refuses the prompt', overflow],
  [
    'stops at the edge',
    (size: number) => ollamaReply({ done_reason: 'length', prompt_eval_count: size - 20 }),
  ],
  ['fills the context', (size: number) => ollamaReply({ prompt_eval_count: size })],
])('when the server %s, larger contexts are tried, and then the error names the size', async (_, reply) => {
  const { ask, asked } = await ollamaWith({ context: 20_000 }, ({ body }) => reply(body.options.num_ctx));
  expect(await errorOf(ask())).toMatchObject({
    code: 'CONTEXT_EXCEEDED',
    message: expect.stringContaining('20000 tokens'),
  });
  expect(asked.map(({ body }) => body.options.num_ctx)).toEqual([8192, 16_384, 20_000]);
});

test('a server too old to refuse an overflow is not sent a long prompt', async () => {
  const { ask, asked } = await ollamaWith({}, undefined, '0.9.6');
  expect((await errorOf(ask(ofBytes(40_000)))).message).toContain('Update it to 0.12.6');
  expect(asked).toEqual([]);
  expect((await ask()).pass).toBe(true);
});

test.each([
  ['TRUNCATED', ollamaReply({ done_reason: 'length' })],
  ['BAD_REPLY', ollamaReply({ done: false, done_reason: undefined })],
  ['SERVER_ERROR', { error: 'the runner stopped' }],
])('an unfinished reply is %s, though it parses', async (code, reply) => {
  const { ask } = await ollamaWith({}, () => reply);
  expect((await errorOf(ask())).code).toBe(code);
});

test('an image goes to a vision model as raw base64, and never to a text model', async () => {
  const { ask, asked } = await ollamaWith({ capabilities: ['completion', 'vision'] });
  await ask({ image: png });
  expect(await errorOf(ask({ image: png, model: 'local/other' }))).toMatchObject({
    code: 'NO_VISION',
    message: expect.stringContaining('"model" option'),
  });
  expect(asked.map(({ body }) => body.messages[1].images)).toEqual([[pngBase64]]);
});

test('a model that is not pulled, a server that is down, and one that is not Ollama each say what to do', async () => {
  const { ask } = await ollamaWith({});
  expect(await errorOf(ask({ model: 'local/absent:4b' }))).toMatchObject({
    code: 'MODEL_NOT_FOUND',
    message: expect.stringMatching(/Run: ollama pull absent:4b$/),
  });
  projectWith({ OLLAMA_HOST: (await serve((_, __, outgoing) => (outgoing.destroy(), hang))).url });
  expect(await errorOf(ask())).toMatchObject({
    code: 'UNREACHABLE',
    message: expect.stringContaining('ollama serve'),
  });
  projectWith({ OLLAMA_HOST: (await serve(() => new Response('Not here', { status: 404 }))).url });
  expect((await errorOf(ask())).message).toContain('does not answer like Ollama');
});

test('1,000 replays share their look-ups', async () => {
  const { ask, seen } = await ollamaWith({});
  await ask();
  await Promise.all(Array.from({ length: 1000 }, () => ask()));
  const count = (path: string) => seen.filter((request) => request.path === path).length;
  expect([count('/api/chat'), count('/api/show')]).toEqual([1, 1]);
  expect(count('/api/tags')).toBeLessThan(5);
});

test("a jury's models each do all their work in one turn", async () => {
  const { ask, asked, load } = await ollamaWith({}, () => delay(5, ollamaReply()));
  await ask({ model: 'local/other' });
  await ask();
  asked.length = load.peak = 0;
  await Promise.all(
    [1, 2, 3, 4].map((index) => ask({ ...numbered(index), jury: ['local/judge', 'local/other'] })),
  );
  expect(asked.map(({ body }) => body.model[0]).join('')).toMatch(/^(jjjjoooo|oooojjjj)$/);
  expect(load.peak).toBe(1);
});

test('a small model is graded directly, with the calls of one mode kept together', async () => {
  const { ask, asked } = await ollamaWith({ billions: 1.7 }, ({ body }) => {
    const { firstToken } = answerPrompt(body.messages.at(-1).content, { direct: true, decide: () => 0.9 });
    const top_logprobs = firstToken!.map(({ token, probability }) => ({
      token,
      logprob: Math.log(probability),
    }));
    return ollamaReply({ done_reason: 'length', eval_count: 1, logprobs: [{ top_logprobs }] });
  });
  const verdicts = await Promise.all(
    [1, 2, 3].map((index) => ask({ ...numbered(index), context: 'All leave at noon.' })),
  );
  expect(verdicts[0].criteria[0].probability).toBeCloseTo(0.9);
  const openings = asked.map(({ body }) => body.messages[0].content);
  expect(openings.map((opening) => +(opening !== openings[0])).join('')).toBe('000111');
});

test("Ollama's /v1 as a gateway gives no verdict on what it may have dropped", async () => {
  const { ask, url } = await ollamaWith({}, () => completion({}, { system_fingerprint: 'fp_ollama' }));
  projectWith({ JUDGE_GATEWAY_BASE_URL: `${url}/v1`, JUDGE_MODEL: 'judge:latest' });
  expect((await ask()).pass).toBe(true);
  expect((await errorOf(ask(ofBytes(17_000)))).message).toMatch(/4096 tokens.*Use local\/judge:latest/);
  expect((await errorOf(ask({ image: png }))).code).toBe('NO_VISION');
});

test('a look-up that meets a reset socket is tried again', async () => {
  const { url } = await serveOllama({ 'judge:latest': {} });
  const flaky = await serve(({ path, body }, call, outgoing) =>
    call === 0
      ? (outgoing.destroy(), hang)
      : fetch(url + path, body && { method: 'POST', body: JSON.stringify(body) }).then((reply) =>
          reply.json(),
        ),
  );
  expect((await projectWith({ OLLAMA_HOST: flaky.url }).ask({ model: 'local/judge' })).pass).toBe(true);
});
