import { describe, expect, test } from 'vitest';
import type { Tuning } from '../../src/records/provider.js';
import {
  completion,
  errorOf,
  failure,
  type FakeModel,
  type Handler,
  hosted,
  projectWith,
  serveOllama,
} from './servers.js';

const configWith = (model: string, settings: object) => ({
  'config/aiJudge.config.ts': `export default ${JSON.stringify({ judges: { tuned: { model, ...settings } } })};`,
});
const tunedOn = (name: string, tuning: Tuning, handle?: Handler) =>
  hosted(name, handle, { JUDGE_MODEL: 'tuned' }, configWith(`${name}/judge`, tuning));
const everything = { temperature: 0.3, reasoningEffort: 'low', maxOutputTokens: 777 };

test.each([
  ['anthropic', { max_tokens: 777, output_config: { effort: 'low' } }],
  ['openai', { max_completion_tokens: 777, reasoning_effort: 'low' }],
  ['groq', { max_completion_tokens: 777, reasoning_effort: 'low' }],
  ['nvidia', { max_tokens: 777, reasoning_effort: 'low' }],
  ['gateway', { max_tokens: 777, reasoning_effort: 'low' }],
  ['openrouter', { max_tokens: 777, reasoning: { effort: 'low' } }],
])('%s gets what the user set', async (name, sent) => {
  const { ask, seen } = await tunedOn(name, everything);
  await ask();
  expect(seen[0].body).toMatchObject({ temperature: 0.3, ...sent });
});

describe.each(['anthropic', 'openai', 'openrouter'])('%s', (name) => {
  test.each([
    ['temperature', /"temperature":0.3/],
    ['output_config.effort', /effort":"low"/],
    ['max_tokens and max_completion_tokens', /tokens":777/],
  ])('refusing %s is an error, and no request goes without it', async (parameter, sent) => {
    const { ask, seen } = await tunedOn(name, everything, () => failure(400, `Unsupported: ${parameter}`));
    expect(await errorOf(ask())).toMatchObject({
      code: 'REQUEST_REJECTED',
      message: expect.stringContaining(parameter),
    });
    for (const { body } of seen) expect(JSON.stringify(body)).toMatch(sent);
  });
});

test.each([
  ['TRUNCATED', () => completion({ finish_reason: 'length', message: { content: '', reasoning: 'Hm' } })],
  ['TRUNCATED', () => failure(400, 'max_tokens or model output limit was reached')],
  ['REQUEST_REJECTED', () => failure(413, 'Request too large: Limit 8000, Requested 8100')],
])("the user's cap is neither raised nor lowered (%s, %#)", async (code, reply) => {
  const { ask, seen } = await tunedOn('groq', { maxOutputTokens: 777 }, reply);
  expect((await errorOf(ask())).code).toBe(code);
  expect(seen).toHaveLength(1);
});

test("OpenRouter is never left free to ignore the user's temperature", async () => {
  const { ask, seen } = await tunedOn('openrouter', { temperature: 0.3 }, ({ body }) =>
    body.provider
      ? failure(404, 'No endpoints found that can handle the requested parameters.')
      : completion(),
  );
  expect(await errorOf(ask())).toMatchObject({
    code: 'REQUEST_REJECTED',
    message: expect.stringContaining('temperature'),
  });
  for (const { body } of seen) expect(body.temperature).toBe(0.3);
});

describe('Ollama', () => {
  const thinker = { capabilities: ['completion', 'thinking'] };
  const tunedLocal = async (model: FakeModel, settings: object) => {
    const server = await serveOllama({ judge: model });
    const env = { OLLAMA_HOST: server.url, JUDGE_MODEL: 'tuned' };
    return { ...server, ...projectWith(env, configWith('local/judge', settings)) };
  };

  test('gets what the user set, with no room added', async () => {
    const { ask, asked } = await tunedLocal(thinker, everything);
    await ask();
    expect(asked[0].path).toBe('/api/chat');
    expect(asked[0].body).toMatchObject({ think: 'low', options: { temperature: 0.3, num_predict: 777 } });
  });

  test.each([
    ['a model that does not think', {}, { reasoningEffort: 'low' }],
    ['a model that always thinks', { ...thinker, architecture: 'gptoss' }, { reasoningEffort: 'none' }],
    ['direct grading', thinker, { reasoningEffort: 'low', grading: 'direct' }],
  ])('an effort that %s cannot honour is an error', async (_, model, settings) => {
    const { ask, asked } = await tunedLocal(model, settings);
    expect(await errorOf(ask())).toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.stringContaining('reasoningEffort'),
    });
    expect(asked).toEqual([]);
  });
});
