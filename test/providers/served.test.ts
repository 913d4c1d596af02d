import { expect, test } from 'vitest';
import { checkServed } from '../../src/providers/served.js';
import { errorOf, failure, gatewayWith, projectWith, serve, serveOllama } from './servers.js';

test.each([
  ['gpt-typo', 'No provider serves "gpt-typo"'],
  ['locl/qwen', 'No provider serves "locl/qwen"'],
  ['gateway/any', 'JUDGE_GATEWAY_BASE_URL'],
  ['embedded/./missing.gguf', 'Cannot read the model'],
  ['embedded/nonsense', 'is not a GGUF file'],
])('with no gateway, %s is refused', async (id, why) => {
  expect((await errorOf(checkServed(projectWith({}).project, id))).message).toContain(why);
});

test("an id is held to the gateway's list, unless it insists on the gateway", async () => {
  const { project, seen, write } = await gatewayWith(() => ({ data: [{ id: 'House' }] }));
  write('config/aiJudge.config.ts', "export default { judges: { retired: { model: 'old' } } }");
  expect(await checkServed(project, 'house')).toBeUndefined();
  for (const id of ['hose', 'retired']) await errorOf(checkServed(project, id));
  expect(await checkServed(project, 'gateway/deployment')).toBe('The gateway does not list it.');
  expect(seen.map(({ path }) => path)).toEqual([expect.stringMatching(/\/models$/)]);
});

test.each([404, 401])('a gateway that answers %i to its list leaves a doubt', async (status) => {
  const { project } = await gatewayWith(() => failure(status, 'No'));
  expect(await checkServed(project, 'house')).toContain('could not be checked');
});

test('Ollama must have the model, and one that is down leaves a doubt', async () => {
  const ollama = await serveOllama({ 'qwen:latest': {} });
  const { project } = projectWith({ JUDGE_OLLAMA_BASE_URL: ollama.url });
  expect(await checkServed(project, 'local/qwen')).toBeUndefined();
  expect((await errorOf(checkServed(project, 'local/qwn'))).message).toContain('ollama pull qwn');
  expect(ollama.asked).toEqual([]);

  const down = await serve(() => failure(503, 'Starting'));
  const later = projectWith({ JUDGE_OLLAMA_BASE_URL: down.url });
  expect(await checkServed(later.project, 'local/qwen')).toContain('could not be checked');
});

test('a hosted id needs no key yet, and a model on the hub no download', async () => {
  const { url, seen } = await serve(() => failure(500, 'Asked'));
  const { project } = projectWith({ OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, HF_ENDPOINT: url });
  for (const id of ['openai/any', 'anthropic/any', 'embedded/house/small/q8.gguf'])
    expect(await checkServed(project, id)).toBeUndefined();
  expect(seen).toEqual([]);
});
