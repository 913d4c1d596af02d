import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import {
  claudeMessage,
  completion,
  errorOf,
  failure,
  gif,
  gifBase64,
  goodReplyOf,
  hosted,
  keyOf,
  keyVariableOf,
  providers,
  hang,
  passing,
  png,
  projectWith,
} from './servers.js';

describe.each(providers)('%s', (name) => {
  test('gives a verdict, constrained to the schema, with its tokens', async () => {
    const { ask, seen } = await hosted(name);
    const verdict = await ask();
    expect(verdict).toMatchObject({
      pass: true,
      cost: { calls: 1, inputTokens: 300, outputTokens: 20, cachedInputTokens: 256 },
    });
    const [{ path, body }] = seen;
    expect(path).toBe(name === 'anthropic' ? '/v1/messages' : '/chat/completions');
    expect(body.model).toBe('maker/judge');
    expect((body.output_config?.format ?? body.response_format.json_schema).schema.required).toEqual(['r1']);
  });

  test("gets its own key and nothing of another provider's", async () => {
    const { ask, seen } = await hosted(name, undefined, {
      OPENAI_ORG_ID: 'org-private',
      OPENAI_PROJECT_ID: 'project-private',
      OPENAI_CUSTOM_HEADERS: 'X-Team: header-private',
    });
    await ask();
    const { authorization, ...others } = seen[0].headers;
    expect(authorization).toBe(`Bearer ${keyOf(name)}`);
    expect(JSON.stringify(others)).not.toContain('sk-');
    expect(JSON.stringify(others).match(/private/g)?.length).toBe(name === 'openai' ? 3 : undefined);
  });

  test('gets an image as an image part with its media type', async () => {
    const { ask, seen } = await hosted(name);
    await ask({ image: gif });
    expect(seen[0].body.messages.at(-1).content).toContainEqual(
      expect.objectContaining(
        name === 'anthropic'
          ? { type: 'image', source: { type: 'base64', media_type: 'image/gif', data: gifBase64 } }
          : { type: 'image_url', image_url: { url: `data:image/gif;base64,${gifBase64}` } },
      ),
    );
  });

  test('a 401 is an error at once that names the variable, and the key that it echoes is nowhere', async () => {
    const key = keyOf(name);
    const echo = `Bad key ${key}, which starts ${key.slice(0, 14)} and is shown as sk-****${key.slice(-4)}`;
    const { ask, seen, root } = await hosted(name, () => failure(401, echo, { 'x-echo': key }));
    const error = await errorOf(ask());
    expect(error.code).toBe('AUTH');
    expect(error.message).toContain(`${keyVariableOf(name)} (from the process environment)`);
    expect(seen).toHaveLength(1);
    const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const everything = [
      inspect(error, { depth: null, showHidden: true }),
      ...files.map((file) => readFileSync(join(file.parentPath, file.name))),
    ].join();
    expect(everything).not.toContain(key.slice(0, 10));
    expect(everything).not.toContain(key.slice(-4));
  });

  test('an exhausted quota is an error at once', async () => {
    const { ask, seen } = await hosted(name, () =>
      name === 'anthropic'
        ? failure(400, 'Your credit balance is too low')
        : failure(name === 'openrouter' ? 402 : 429, {
            message: 'No funds',
            code: name === 'openrouter' ? 402 : 'insufficient_quota',
          }),
    );
    expect(await errorOf(ask())).toMatchObject({
      code: 'QUOTA',
      message: expect.stringContaining(keyVariableOf(name)),
    });
    expect(seen).toHaveLength(1);
  });

  test('HTTP 200 with an error body is an error, and the next run calls again', async () => {
    const { ask, root } = await hosted(name, (_, call) =>
      call === 0 ? failure(200, 'Upstream fell over') : goodReplyOf(name),
    );
    expect((await errorOf(ask())).message).toContain('Upstream fell over');
    expect(existsSync(join(root, '.judge/cache'))).toBe(false);
    expect((await ask()).cost.calls).toBe(1);
  });

  test.each([
    ['a web page', () => new Response('<html>Sign in</html>', { headers: { 'content-type': 'text/html' } })],
    ['nothing', () => new Response('')],
    ['broken JSON', () => new Response('{"choi', { headers: { 'content-type': 'application/json' } })],
  ])('HTTP 200 with %s is an error that names the address', async (_, reply) => {
    const { ask } = await hosted(name, reply);
    expect(await errorOf(ask())).toMatchObject({
      code: 'BAD_REPLY',
      message: expect.stringContaining('_BASE_URL'),
    });
  });

  test('a body that stalls after its headers ends at the deadline, and the socket closes', async () => {
    const { ask, seen } = await hosted(
      name,
      (_, __, outgoing) => (outgoing.writeHead(200, { 'content-type': 'application/json' }).write('{'), hang),
      { JUDGE_TIMEOUT_MS: '1000' },
    );
    expect((await errorOf(ask())).code).toBe('TIMEOUT');
    expect(seen).toHaveLength(1);
    await seen[0].closed;
  });

  test('a socket reset in the middle of the body is retried', async () => {
    const { ask } = await hosted(name, (_, call, outgoing) => {
      if (call > 0) return goodReplyOf(name);
      outgoing.writeHead(200, { 'content-type': 'application/json' }).write('{', () => outgoing.destroy());
      return hang;
    });
    expect((await ask()).pass).toBe(true);
  });

  test('a replay needs no key', async () => {
    const { ask } = await hosted(name);
    await ask();
    projectWith({ [keyVariableOf(name)]: undefined });
    expect((await ask()).cost.calls).toBe(0);
  });
});

test.each(providers.slice(0, -1))('%s with no key names the variable and sends nothing', async (name) => {
  const { ask, seen } = await hosted(name, undefined, { [keyVariableOf(name)]: undefined });
  expect(await errorOf(ask())).toMatchObject({
    code: 'MISSING_KEY',
    message: expect.stringContaining(keyVariableOf(name)),
  });
  expect(seen).toEqual([]);
});

test("a gateway with no key of its own gets none, not OpenAI's", async () => {
  const { ask, seen } = await hosted('gateway', undefined, { JUDGE_API_KEY: undefined });
  await ask();
  expect(seen[0].headers.authorization).toBeUndefined();
});

test('a key that a good reply echoes stays out of the verdict', async () => {
  const content = passing.replace('It gives the time.', keyOf('openai'));
  const { ask } = await hosted('openai', () => completion({ message: { content } }));
  expect((await ask()).criteria[0].why).toBe('[hidden]');
});

describe('Anthropic', () => {
  test('gets no temperature, room to think, and a mark at the end of the shared prefix', async () => {
    const { ask, seen } = await hosted('anthropic', () =>
      claudeMessage({
        content: [
          { type: 'thinking', thinking: 'Hm.' },
          { type: 'text', text: passing },
        ],
      }),
    );
    expect((await ask()).pass).toBe(true);
    const { body } = seen[0];
    expect(body).not.toHaveProperty('temperature');
    expect(body.max_tokens).toBeGreaterThan(16_000);
    const marked = body.messages[0].content.filter((block: object) => 'cache_control' in block);
    expect(marked).toEqual([expect.objectContaining({ text: expect.stringContaining('</material-') })]);
  });

  test.each([
    ['max_tokens', 'TRUNCATED'],
    ['refusal', 'REFUSED'],
    ['model_context_window_exceeded', 'CONTEXT_EXCEEDED'],
    ['schema_enforcement_failed', 'BAD_REPLY'],
    ['pause_turn', 'BAD_REPLY'],
  ])('a reply that stopped for %s is no verdict, though it parses', async (stop_reason, code) => {
    const { ask } = await hosted('anthropic', () => claudeMessage({ stop_reason }));
    expect((await errorOf(ask())).code).toBe(code);
  });

  test('529 is retried, and a model without structured outputs is asked without the schema', async () => {
    const { ask, seen } = await hosted('anthropic', ({ body }, call) => {
      if (call === 0) return failure(529, 'Overloaded');
      return body.output_config
        ? failure(400, 'This model does not support output_config.format')
        : claudeMessage();
    });
    expect((await ask()).pass).toBe(true);
    expect(seen).toHaveLength(3);
  });

  test('a very tall screenshot is not scaled down silently', async () => {
    const tall = Buffer.from(png);
    tall.writeUInt32BE(7000, 20);
    const { ask, seen } = await hosted('anthropic');
    await ask({ image: png });
    await ask({ image: tall });
    const images = seen.map(({ body }) =>
      body.messages[0].content.find(({ type }: { type: string }) => type === 'image'),
    );
    expect(images.map(({ transformations }) => transformations)).toEqual([
      undefined,
      { oversized_image: 'error' },
    ]);
  });
});

test('OpenAI gets the new token cap, no logging, and cache marks from GPT-5.6 on', async () => {
  const { ask, seen } = await hosted('openai');
  for (const model of ['gpt-4o', 'gpt-5.5', 'gpt-5.6', 'gpt-6-mini']) await ask({ model: `openai/${model}` });
  expect(seen[0].body).toMatchObject({ store: false, max_completion_tokens: 8692 });
  expect(seen[0].body).not.toHaveProperty('max_tokens');
  expect(seen.map(({ body }) => JSON.stringify(body).includes('prompt_cache_breakpoint'))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test("OpenRouter's rate limit inside an HTTP 200 is retried", async () => {
  const { ask } = await hosted('openrouter', (_, call) =>
    call === 0 ? failure(200, { code: 429, message: 'Slow down' }) : completion(),
  );
  expect((await ask()).pass).toBe(true);
});

test('Groq is asked again without the schema when its best effort fails, and never for logprobs', async () => {
  const { ask, seen } = await hosted('groq', ({ body }) =>
    body.response_format
      ? failure(400, { message: 'Failed to generate JSON.', code: 'json_validate_failed' })
      : completion(),
  );
  expect((await ask()).pass).toBe(true);
  expect((await errorOf(ask({}, { grading: 'direct' }))).message).toContain('no token probabilities');
  expect(seen.at(-1)!.body).not.toHaveProperty('logprobs');
});
