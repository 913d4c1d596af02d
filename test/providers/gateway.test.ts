import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import {
  completion,
  errorOf,
  failure,
  ferry,
  gatewayWith,
  numbered,
  passing,
  png,
  projectWith,
  serve,
} from './servers.js';

test.each(['temperature', 'response_format', 'seed', 'max_tokens'])(
  'a rejected %s is sent again without it, and remembered',
  async (parameter) => {
    const { ask, seen } = await gatewayWith(({ body }) =>
      parameter in body ? failure(400, { message: 'Unsupported parameter', param: parameter }) : completion(),
    );
    expect((await ask({ samples: 2 })).pass).toBe(true);
    expect(seen.some(({ body }) => parameter in body)).toBe(true);
    seen.length = 0;
    await ask({ ...numbered(2), samples: 2 });
    expect(seen).toHaveLength(2);
    const kept = [
      'temperature',
      'response_format',
      parameter === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens',
    ];
    for (const name of kept.filter((name) => name !== parameter)) expect(seen[0].body).toHaveProperty(name);
  },
);

test('a parameter that an error only happens to name is not given up for good', async () => {
  const { ask, seen } = await gatewayWith(({ body }) =>
    JSON.stringify(body).includes('Ferry 1') ? failure(400, 'Bad input near "temperature"') : completion(),
  );
  expect((await errorOf(ask(numbered(1)))).code).toBe('REQUEST_REJECTED');
  await ask();
  expect(seen.at(-1)!.body.temperature).toBe(0);
});

test.each([
  ['an array', Response.json([{ error: { message: 'Project is suspended' } }], { status: 400 })],
  ['a detail', Response.json({ detail: 'Project is suspended' }, { status: 400 })],
  ['plain text', new Response('Project is\nsuspended', { status: 400 })],
])('the words of an error that is %s reach the user', async (_, response) => {
  const { ask } = await gatewayWith(() => response);
  expect((await errorOf(ask())).message).toContain('(HTTP 400: Project is suspended)');
});

test.each([
  ['TRUNCATED', () => completion({ finish_reason: 'length' })],
  ['REFUSED', () => completion({ finish_reason: 'content_filter' })],
  ['REFUSED', () => completion({ message: { content: passing, refusal: 'I will not.' } })],
  ['REFUSED', () => failure(400, { message: 'The prompt was filtered', code: 'content_filter' })],
  ['SERVER_ERROR', () => completion({ finish_reason: 'error' })],
  ['SERVER_ERROR', () => completion({ finish_reason: 'abort' })],
  ['BAD_REPLY', () => completion({}, { choices: [] })],
  ['MODEL_NOT_FOUND', () => failure(404, 'No such model')],
  ['CONTEXT_EXCEEDED', () => failure(400, { message: 'Too long', type: 'exceed_context_size_error' })],
])('%s is an error after one request, though the text may parse (%#)', async (code, reply) => {
  const { ask, seen } = await gatewayWith(reply);
  expect((await errorOf(ask())).code).toBe(code);
  expect(seen).toHaveLength(1);
});

test("llama.cpp's 500 for an image to a text model is not retried", async () => {
  const { ask, seen } = await gatewayWith(() => failure(500, 'image input is not supported'));
  expect((await errorOf(ask({ image: png }))).code).toBe('NO_VISION');
  expect(seen).toHaveLength(1);
});

test('a model that spends its cap on hidden thinking is given room, and that is remembered', async () => {
  const { ask, seen } = await gatewayWith(({ body }) =>
    body.max_tokens < 5000
      ? completion({ finish_reason: 'length', message: { content: '', reasoning: 'Let me see' } })
      : completion(),
  );
  expect((await ask()).pass).toBe(true);
  await ask(numbered(2));
  expect(seen.map(({ body }) => body.max_tokens)).toEqual([500, 24_500, 24_500]);
});

test('JSON filed under reasoning_content is the answer only when it is all that the model said', async () => {
  const { ask } = await gatewayWith((_, call) =>
    completion({ message: { content: '', reasoning_content: call === 0 ? passing : `A draft: ${passing}` } }),
  );
  expect((await ask()).pass).toBe(true);
  expect((await errorOf(ask(numbered(2)))).code).toBe('BAD_REPLY');
});

test('direct grading reads the first token from logprobs', async () => {
  const top_logprobs = [
    { token: 'no', logprob: Math.log(0.75) },
    { token: 'yes', logprob: Math.log(0.25) },
  ];
  const { ask, seen } = await gatewayWith(() =>
    completion({
      finish_reason: 'length',
      message: { content: 'no' },
      logprobs: { content: [{ top_logprobs }] },
    }),
  );
  expect((await ask({}, { grading: 'direct' })).criteria[0].probability).toBeCloseTo(0.25);
  expect(seen[0].body).toMatchObject({ logprobs: true, top_logprobs: 20, max_tokens: 1 });
});

test('a token count too low for the prompt is an error, not a verdict', async () => {
  const counts = [4096, 11_000];
  const { ask } = await gatewayWith((_, call) => completion({}, { usage: { prompt_tokens: counts[call] } }));
  const long = { botResponse: `${ferry.botResponse} `.repeat(1600) };
  expect(await errorOf(ask(long))).toMatchObject({
    code: 'CONTEXT_EXCEEDED',
    message: expect.stringContaining('4096 tokens'),
  });
  expect((await ask(long)).pass).toBe(true);
});

test('the same model name on another gateway is a cache miss', async () => {
  const { ask } = await gatewayWith(() => completion());
  await ask();
  const other = await serve(() => completion());
  projectWith({ JUDGE_GATEWAY_BASE_URL: other.url });
  expect((await ask()).cost.calls).toBe(1);
});

test('an address pasted with its path and query works, and the query stays out of messages', async () => {
  const server = await serve(({ path }) => failure(404, `Route POST:${path} not found`));
  const { ask } = projectWith({
    JUDGE_GATEWAY_BASE_URL: `${server.url}/v1/chat/completions/?code=private-key`,
  });
  expect((await errorOf(ask({ model: 'judge' }))).message).not.toContain('private');
  expect(server.seen[0].path).toBe('/v1/chat/completions?code=private-key');
});

test('an address with a password, or a key with a line break, is refused without being shown', async () => {
  const { ask, url, seen } = await gatewayWith(() => completion(), { JUDGE_API_KEY: 'private\nmore' });
  const refusal = { code: 'INVALID_CONFIG', message: expect.not.stringContaining('private') };
  expect(await errorOf(ask())).toMatchObject(refusal);
  projectWith({ JUDGE_API_KEY: undefined, JUDGE_GATEWAY_BASE_URL: url.replace('//', '//me:private@') });
  expect(await errorOf(ask())).toMatchObject(refusal);
  expect(seen).toEqual([]);
});

test("a deadline past five minutes is not cut short by fetch's own timeout", async () => {
  const before = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(before));
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  const { ask, seen } = await gatewayWith(() => delay(2500, completion()), { JUDGE_TIMEOUT_MS: '600000' });
  expect((await ask()).pass).toBe(true);
  expect(seen).toHaveLength(1);
});
