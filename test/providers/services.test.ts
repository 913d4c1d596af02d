import { describe, expect, test } from 'vitest';
import { claudeMessage, completion, errorOf, failure, type Handler, hosted, numbered } from './servers.js';

describe('Anthropic', () => {
  test('ANTHROPIC_WORKSPACE_ID is sent, and named when a key needs it', async () => {
    const handle: Handler = ({ headers }) =>
      headers['anthropic-workspace-id'] === 'wrkspc_1'
        ? claudeMessage()
        : failure(400, 'This key needs the anthropic-workspace-id header');
    expect((await errorOf((await hosted('anthropic', handle)).ask())).message).toContain(
      'Set ANTHROPIC_WORKSPACE_ID',
    );
    const { ask } = await hosted('anthropic', handle, {}, { '.env': 'ANTHROPIC_WORKSPACE_ID=wrkspc_1' });
    expect((await ask()).pass).toBe(true);
  });

  test.each([429, 400])('a spend limit with HTTP %i is QUOTA at once', async (status) => {
    const error = {
      message: 'You will regain access next month.',
      details: { error_code: 'enforced_spend_limit_reached' },
    };
    const { ask, seen } = await hosted('anthropic', () => failure(status, error));
    expect((await errorOf(ask())).code).toBe('QUOTA');
    expect(seen).toHaveLength(1);
  });

  test('a refusal shows its category', async () => {
    const stop_details = { type: 'refusal', category: 'reasoning_extraction', explanation: null };
    const { ask } = await hosted('anthropic', () =>
      claudeMessage({ stop_reason: 'refusal', content: [], stop_details }),
    );
    expect(await errorOf(ask())).toMatchObject({
      code: 'REFUSED',
      message: expect.stringContaining('(reasoning_extraction)'),
    });
  });
});

const thoughtTooLong = () =>
  completion({ finish_reason: 'length', message: { content: '', reasoning: 'Hm' } });

describe('Groq', () => {
  /** A minute's budget. Ferry 1 takes `thinking` tokens, and any other few. */
  const groq = (limit: number, thinking: number, saysNumbers = true) =>
    hosted('groq', ({ body }) => {
      const requested = 1000 + body.max_completion_tokens;
      const numbers = saysNumbers ? `: Limit ${limit}, Requested ${requested}` : '';
      if (requested > limit) return failure(413, `Request too large on tokens per minute (TPM)${numbers}`);
      const runsOut = JSON.stringify(body).includes('Ferry 1') && body.max_completion_tokens < thinking;
      return runsOut ? thoughtTooLong() : completion();
    });

  test.each([true, false])(
    'a long thinker gets the room that the budget has (numbers given: %s)',
    async (says) => {
      const { ask, seen } = await groq(8000, 5000, says);
      expect((await ask(numbered(1))).pass).toBe(true);
      seen.length = 0;
      expect((await ask()).pass).toBe(true);
      expect(seen).toHaveLength(1);
    },
  );

  test('a thinker that the budget cannot hold breaks no later call', async () => {
    const { ask, seen } = await groq(8000, 20_000);
    expect((await errorOf(ask(numbered(1)))).code).toBe('TRUNCATED');
    expect((await ask()).pass).toBe(true);
    expect(seen.at(-1)!.body.max_completion_tokens).toBe(seen[0].body.max_completion_tokens);
  });

  test('a first request that is too large asks for less, but never less than the answer needs', async () => {
    expect((await (await groq(2500, 0)).ask()).pass).toBe(true);
    const { ask, seen } = await groq(1100, 0);
    expect((await errorOf(ask())).message).toContain('Limit 1100');
    expect(seen).toHaveLength(1);
  });
});

describe('Azure', () => {
  const ranOut = () =>
    failure(
      400,
      'Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.',
    );

  test('a cap that thinking used up is raised, not dropped', async () => {
    const { ask, seen } = await hosted('gateway', ({ body }) =>
      body.max_tokens > 5000 ? completion() : ranOut(),
    );
    expect((await ask()).pass).toBe(true);
    expect(seen).toHaveLength(2);
  });

  test('a cap that is never enough is TRUNCATED', async () => {
    const { ask, seen } = await hosted('gateway', ranOut);
    expect((await errorOf(ask())).code).toBe('TRUNCATED');
    expect(seen).toHaveLength(2);
  });

  test("JUDGE_API_KEY_HEADER moves the gateway's key, and no other", async () => {
    const env = { JUDGE_API_KEY_HEADER: 'api-key', JUDGE_API_KEY: 'azure-key' };
    const [gateway, groq] = [await hosted('gateway', undefined, env), await hosted('groq', undefined, env)];
    await gateway.ask({ model: 'judge' });
    await groq.ask({ model: 'provider/groq/judge' });
    expect(gateway.seen[0].headers).toMatchObject({ 'api-key': 'azure-key' });
    expect(gateway.seen[0].headers).not.toHaveProperty('authorization');
    expect(groq.seen[0].headers).not.toHaveProperty('api-key');
  });

  test('a whole header in JUDGE_API_KEY_HEADER is refused without being shown', async () => {
    const { ask } = await hosted('gateway', undefined, { JUDGE_API_KEY_HEADER: 'api-key: private' });
    expect(await errorOf(ask())).toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.not.stringContaining('private'),
    });
  });
});

describe('OpenRouter', () => {
  const lacking = (parameter: string) =>
    hosted('openrouter', ({ body }) =>
      body.provider && parameter in body
        ? failure(404, 'No endpoints found that can handle the requested parameters.')
        : completion(),
    );

  test.each(['temperature', 'seed'])(
    '%s is given up before the guarantee of the schema',
    async (parameter) => {
      const { ask, seen } = await lacking(parameter);
      expect((await ask({ samples: 2 })).pass).toBe(true);
      for (const { body } of seen) {
        expect(body).toMatchObject({ provider: { require_parameters: true }, response_format: {} });
        if (parameter === 'seed') expect(body).toHaveProperty('temperature');
      }
    },
  );

  test('a model with no endpoint for the schema keeps its temperature, and its whole prompt', async () => {
    const { ask, seen } = await lacking('response_format');
    expect((await ask()).pass).toBe(true);
    expect(seen.at(-1)!.body).not.toHaveProperty('provider');
    expect(seen.at(-1)!.body).toMatchObject({
      temperature: 0,
      plugins: [{ id: 'context-compression', enabled: false }],
    });
  });
});

test.each(['anthropic', 'openai'])('%s refusing one schema still gets the others', async (name) => {
  const schemaIn = (body: { output_config?: { format: object }; response_format?: object }) =>
    JSON.stringify(body.output_config?.format ?? body.response_format) ?? '';
  const answer = { quote: 'noon', why: 'It says so.', answer: 'yes' };
  const { ask, seen } = await hosted(name, ({ body }) => {
    if (schemaIn(body).includes('"r2"')) return failure(400, 'Invalid schema for response_format');
    const text = JSON.stringify({ r1: answer, ...(schemaIn(body) === '' && { r2: answer }) });
    return name === 'openai'
      ? completion({ message: { content: text } })
      : claudeMessage({ content: [{ type: 'text', text }] });
  });
  const rubric = ['Gives the time.', 'Names the ferry.'];
  await ask({ rubric });
  await ask({ rubric, ...numbered(2) });
  await ask();
  expect(seen.map(({ body }) => schemaIn(body) !== '')).toEqual([true, false, false, true]);
});

test.each([
  [
    'MODEL_NOT_FOUND',
    () => Response.json({ detail: 'The model has reached its end of life' }, { status: 410 }),
  ],
  ['REFUSED', () => completion({ finish_reason: 'refusal' })],
])('%s is known at the first answer', async (code, reply) => {
  const { ask, seen } = await hosted('nvidia', reply);
  expect((await errorOf(ask())).code).toBe(code);
  expect(seen).toHaveLength(1);
});

test.each([' ', 'image', '.', 'a-', 'Limit 1'])(
  'an error of %j, 100,000 times over, is read',
  async (piece) => {
    const { ask } = await hosted('groq', () => failure(413, `<${piece.repeat(100_000)}`));
    expect((await errorOf(ask())).code).toBe('REQUEST_REJECTED');
  },
);
