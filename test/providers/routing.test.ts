import { expect, test } from 'vitest';
import { registerProvider } from '../../src/index.js';
import { discoverModel, listOllamaModels } from '../../src/providers/routing.js';
import { errorOf, type FakeModel, passing, png, projectWith, serveOllama } from './servers.js';

const unfit = {
  'embedder:latest': { billions: 8, capabilities: ['embedding'] },
  'giant:latest': { billions: 400, cloud: true },
  'selene-tiny:1b': { billions: 1 },
};
const generalists = {
  'large:70b': { billions: 70 },
  'small:4b': { billions: 4, capabilities: ['completion', 'vision'] },
  'middle:9b': { billions: 9 },
};

async function installed(models: Record<string, FakeModel>, config?: object) {
  const server = await serveOllama(models);
  const files = config && { 'config/aiJudge.config.ts': `export default ${JSON.stringify(config)};` };
  const project = projectWith({ OLLAMA_HOST: server.url }, files);
  const judgeOf = async (input = {}) => (await project.ask(input)).votes[0].model;
  return { ...server, ...project, judgeOf };
}

test('tiers go by size among the chat models of 3B or more that run locally', async () => {
  const { judgeOf, project } = await installed({ ...unfit, ...generalists });
  expect(await judgeOf()).toBe('local/middle:9b');
  expect(await judgeOf({ tier: 'simple' })).toBe('local/small:4b');
  expect(await judgeOf({ tier: 'complex' })).toBe('local/large:70b');
  expect((await discoverModel(project, { tier: 'complex', vision: false })).reason).toContain(
    'largest of the 3',
  );
});

test('a judge-tuned model takes over every tier, except for an image that it cannot see', async () => {
  const { judgeOf } = await installed({ ...generalists, 'atla/Selene-mini:latest': {} });
  expect(await judgeOf({ tier: 'complex' })).toBe('local/atla/Selene-mini:latest');
  expect(await judgeOf({ tier: 'complex', image: png })).toBe('local/small:4b');
});

test("the config's hints replace the default ones", async () => {
  const { judgeOf } = await installed(
    { ...generalists, 'selene:latest': {} },
    { judgeModelHints: ['LARGE'] },
  );
  expect(await judgeOf({ tier: 'simple' })).toBe('local/large:70b');
});

test('the call outranks tierModels, which outranks JUDGE_MODEL, which outranks discovery', async () => {
  const { judgeOf } = await installed(generalists, { tierModels: { simple: 'local/large:70b' } });
  projectWith({ JUDGE_MODEL: 'local/small:4b' });
  expect(await judgeOf({ tier: 'simple', model: 'local/middle:9b' })).toBe('local/middle:9b');
  expect(await judgeOf({ tier: 'simple' })).toBe('local/large:70b');
  expect(await judgeOf({ tier: 'complex' })).toBe('local/small:4b');
});

test('with nothing fit to judge, one line lists the ways to get a judge, though a hosted key is set', async () => {
  const { ask, asked } = await installed(unfit);
  projectWith({ OPENAI_API_KEY: 'sk-unused' });
  expect(await errorOf(ask())).toMatchObject({
    code: 'NO_MODEL',
    message: expect.stringMatching(
      /no chat model of 3B.*ollama pull qwen3.5:4b.*JUDGE_MODEL=embedded\/.*anthropic\//,
    ),
  });
  expect(asked).toEqual([]);
});

test('with no model named and no Ollama, the line says so', async () => {
  expect(await errorOf(projectWith({}).ask())).toMatchObject({
    code: 'NO_MODEL',
    message: expect.stringMatching(/^No judge is configured, and Ollama at \S+ does not answer/),
  });
});

test('the list of installed models has the small ones, and no embedding or cloud ones', async () => {
  const { project } = await installed({ ...unfit, 'small:4b': generalists['small:4b'] });
  expect(await listOllamaModels(project)).toEqual([
    { id: 'local/selene-tiny:1b', parameters: 1e9, vision: false },
    { id: 'local/small:4b', parameters: 4e9, vision: true },
  ]);
});

test.each([
  ['llama3.1', /for Ollama: local\/llama3.1.*JUDGE_GATEWAY_BASE_URL/],
  ['antropic/claude', /Start the id with anthropic\//],
  ['vscode/copilot', /only the Judge Lens extension/],
  ['openai/', /names no model/],
])('the id %s gets one helpful line', async (model, line) => {
  expect(await errorOf(projectWith({}).ask({ model }))).toMatchObject({
    code: 'NO_MODEL',
    message: expect.stringMatching(line),
  });
});

test("a project's own provider outranks the process's, which outranks a built-in one", async () => {
  const reply = (why: string) => passing.replace('It gives the time.', why);
  registerProvider('groq', {
    complete: async ({ model }) => ({ text: reply(`process ${model}`), stop: 'end' }),
  });
  const config = `export default { providers: { groq: { complete: async () => ({ text: ${JSON.stringify(reply('project'))}, stop: 'end' }) } } };`;
  const whyIn = async (files = {}) =>
    (await projectWith({}, files).ask({ model: 'groq/a/b' })).criteria[0].why;
  expect(await whyIn({ 'config/aiJudge.config.ts': config })).toBe('project');
  expect(await whyIn()).toBe('process a/b');
});
