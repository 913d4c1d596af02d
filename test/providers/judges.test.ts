import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { recordedVerdicts } from '../../src/calibration/recorded.js';
import { judge } from '../../src/engine/judge.js';
import { calibrate, registerProvider } from '../../src/index.js';
import { openProject } from '../../src/project/project.js';
import { parseModelId } from '../../src/providers/model-id.js';
import type { JudgeConfig } from '../../src/records/config.js';
import { readResults } from '../../src/store/results.js';
import { casesOf, workbench } from '../calibration/workbench.js';
import { judgedProject } from '../engine/setup.js';
import { runNode } from '../support/run-built.js';
import { installBuild } from '../support/temp-project.js';
import {
  completion,
  errorOf,
  failure,
  ferry,
  hosted,
  passing,
  png,
  pngBase64,
  projectWith,
  serve,
  serveOllama,
} from './servers.js';

const configFile = 'config/aiJudge.config.ts';
const configText = (config: object) => `export default ${JSON.stringify(config)};`;
const configured = (config: object) => ({ [configFile]: configText(config) });

const voteFiles = (root: string) => readdirSync(join(root, '.judge/cache'));

/** An OpenAI-compatible server. `asked` holds the bodies of the requests that carried material. */
async function serveModels(list: string[] | Response = []) {
  const asked: Record<string, unknown>[] = [];
  const server = await serve(({ path, body }) => {
    if (!path.startsWith('/models')) return asked.push(body) && completion();
    return Array.isArray(list) ? { data: list.map((id) => ({ id })) } : list.clone();
  });
  return { ...server, asked };
}

/** A project whose config holds live objects, such as an AI SDK model. */
function withPolicy(config: JudgeConfig) {
  const { project } = projectWith({});
  const policy = () => Promise.resolve({ ...config, providers: [] });
  return (input: object) => judge({ ...ferry, ...input }, { project: { ...project, policy } });
}

describe('a named judge', () => {
  const judges = { support: { model: 'big', temperature: 0.3 }, lenient: { model: 'big' } };

  test('stands in model, jury, tierModels and JUDGE_MODEL, and is shown by name', async () => {
    const { judge, server } = await judgedProject(
      {},
      configured({ judges, tierModels: { simple: 'lenient' } }),
    );
    const input = { botResponse: 'Noon.', rubric: ['Says noon'] };
    expect((await judge({ ...input, jury: ['support', 'lenient'] })).judge).toBe('lenient + support');
    expect(server.requests.map(({ model, temperature }) => `${model} ${temperature}`).sort()).toEqual([
      'big 0',
      'big 0.3',
    ]);
    expect((await judge({ ...input, model: 'support' })).judge).toBe('support');
    expect((await judge({ ...input, tier: 'simple' })).judge).toBe('lenient');
    projectWith({ JUDGE_MODEL: 'support' });
    expect((await judge(input)).judge).toBe('support');
    expect(server.requests).toHaveLength(2);
  });

  test('stands in judgeModel()', async () => {
    const script = `import { judgeModel, runAgentEval } from 'judge-lens/agent';
      await runAgentEval({
        agent: () => ({ text: 'At noon.' }),
        judge: judgeModel('support'),
        async run(t) {
          await t.send('When?');
          t.judge.rubric(['Says noon']);
        },
      });`;
    const { root, server } = await judgedProject({}, { ...configured({ judges }), 'eval.js': script });
    installBuild(root);
    expect(await runNode(root, ['eval.js'])).toMatchObject({ code: 0, stderr: '' });
    expect(server.requests).toMatchObject([{ model: 'big', temperature: 0.3 }]);
    expect(readResults(root)).toMatchObject([{ verdict: { judge: 'support' } }]);
  });

  test('stands in --model, --jury and doctor, and its suggested cut keeps its model', async () => {
    const config = configured({ judges: { ...judges, small: { model: 'tiny', grading: 'direct' } } });
    const { cli, project, file } = await workbench(casesOf('pp pp ff ff'), {}, config);
    const { stdout } = await cli('calibrate cases.json --model support --jury support,lenient --json');
    expect(JSON.parse(stdout).reports.map(({ judge }) => judge)).toEqual(['support', 'lenient + support']);
    expect((await cli('doctor --model support')).stdout).toMatch(
      /Judge: support\n.*\nModel: big\nAsked with: temperature 0.3\nCall: works/,
    );
    const { reports } = await calibrate({ project, datasets: [file], judges: [{ model: 'small' }] });
    expect(reports[0].cut?.configLine).toMatch(/^grading: "direct", cut: [\d.]+, \/\/ in judges\["small"\]$/);
  });

  test('costs no call when it is renamed or its cut changes, and the cache alone keeps its cut', async () => {
    const { judge, write, server, root } = await judgedProject({ decide: () => 0.7 });
    const ask = (name: string, cut: number) => {
      write(configFile, configText({ judges: { [name]: { model: 'tiny', grading: 'direct', cut } } }));
      return judge({ ...ferry, model: name });
    };
    expect((await ask('strict', 0.9)).pass).toBe(false);
    expect(await ask('renamed', 0.5)).toMatchObject({ pass: true, judge: 'renamed' });
    expect(server.requests).toHaveLength(1);
    expect(await recordedVerdicts(openProject(root))).toMatchObject([
      { verdict: { judge: 'strict', pass: false } },
    ]);
  });

  test('takes what it leaves unset from the entry that it builds on, in any spelling', async () => {
    const chain = {
      'gateway/tiny': { grading: 'direct', cut: 0.9 },
      base: { model: 'tiny', cut: 0.8 },
      top: { model: 'base' },
    };
    const { judge } = await judgedProject({}, configured({ judges: chain }));
    expect((await judge({ ...ferry, model: 'top' })).votes).toMatchObject([{ grading: 'direct', cut: 0.8 }]);
  });

  test('cannot vote twice under two names', async () => {
    const { judge } = await judgedProject({}, configured({ judges }));
    for (const twin of ['big', 'gateway/big']) {
      expect((await errorOf(judge({ ...ferry, jury: ['lenient', twin] }))).message).toContain('Use samples');
    }
  });

  test.each([
    ['{ a: { model: "b" }, b: { model: "a" } }', /circle: a → b → a/],
    ['{ a: { model: process.env.NOT_SET } }', /judges.a: its model is undefined/],
    ['{ "local/a": { model: "openai/b" } }', /no slash/],
    ['{ a: { model: {} } }', /LanguageModel/],
    ['{ a: { maxOutputTokens: 0 } }', /maxOutputTokens/],
  ])('%s is refused', async (written, message) => {
    const { judge } = await judgedProject({}, { [configFile]: `export default { judges: ${written} };` });
    expect(await errorOf(judge({ ...ferry, model: 'a' }))).toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['suport', () => failure(404, 'No such route')],
    ['Support', () => failure(404, 'No such route')],
    ['its-old-name', () => ['other']],
  ])('%s is taken for a wrong name, and not sent to the gateway', async (model, list) => {
    const gateway = await serveModels(list());
    const { ask } = projectWith({ JUDGE_GATEWAY_BASE_URL: gateway.url }, configured({ judges }));
    expect((await errorOf(ask({ model }))).message).toContain(`names: support, lenient`);
    expect(gateway.asked).toEqual([]);
    expect((await ask({ model: 'other' })).pass).toBe(true);
    expect((await ask({ model: `gateway/${model}` })).pass).toBe(true);
  });
});

describe("a judge's settings", () => {
  async function requestsWith(entry: object, input: object = {}) {
    const seen: Record<string, unknown>[] = [];
    registerProvider('spy', {
      async complete({ temperature, maxTokens, seed, tuning }) {
        seen.push({ temperature, maxTokens, seed, tuning });
        return { text: passing, stop: 'end', firstToken: [{ token: 'yes', probability: 1 }] };
      },
    });
    await projectWith({}, configured({ judges: { 'spy/m': entry } })).ask({ model: 'spy/m', ...input });
    return seen;
  }

  test('reach the provider, and later samples are still draws', async () => {
    const tuning = { temperature: 0, reasoningEffort: 'low', maxOutputTokens: 4000 };
    expect(await requestsWith(tuning, { samples: 2 })).toEqual([
      { temperature: 0, maxTokens: 4000, tuning },
      { temperature: 0.8, maxTokens: 4000, seed: 1, tuning: { ...tuning, temperature: 0.8 } },
    ]);
  });

  test("leave a direct judge's call at one token", async () => {
    expect(await requestsWith({ grading: 'direct', maxOutputTokens: 4000 })).toEqual([
      { temperature: 0, maxTokens: 1 },
    ]);
  });

  test.each([{ temperature: 0.2 }, { reasoningEffort: 'high' }, { maxOutputTokens: 900 }])(
    'are in the cache key: %o',
    async (entry) => {
      const { judge, write } = await judgedProject();
      await judge(ferry);
      write(configFile, configText({ judges: { 'test-judge': entry } }));
      expect([(await judge(ferry)).cost.calls, (await judge(ferry)).cost.calls]).toEqual([1, 0]);
    },
  );
});

describe('an AI SDK model in the config file', () => {
  const compatible = (baseURL: string) => createOpenAICompatible({ name: 'acme', baseURL })('m');
  const written = (specificationVersion: string, result: object, calls: object[] = []) => ({
    specificationVersion,
    provider: 'acme',
    modelId: 'm',
    async doGenerate(options: object) {
      calls.push(options);
      return { content: [{ type: 'text', text: passing }], finishReason: 'stop', ...result };
    },
  });

  test('is sent the settings and the image', async () => {
    const { url, asked } = await serveModels();
    const tuning = { temperature: 0.4, reasoningEffort: 'low', maxOutputTokens: 900 };
    const ask = withPolicy({ judges: { sdk: { model: compatible(url), ...tuning } } });
    expect(await ask({ model: 'sdk', image: png })).toMatchObject({ pass: true, judge: 'sdk' });
    expect(asked).toMatchObject([{ temperature: 0.4, reasoning_effort: 'low', max_tokens: 900 }]);
    expect(JSON.stringify(asked)).toContain(`data:image/png;base64,${pngBase64}`);
  });

  test('of specification v4 gets them in its own form', async () => {
    const calls: object[] = [];
    const ask = withPolicy({ judges: { sdk: { model: written('v4', {}, calls), reasoningEffort: 'low' } } });
    await ask({ model: 'sdk', image: png });
    expect(calls).toMatchObject([{ reasoning: 'low' }]);
    expect(JSON.stringify(calls)).toContain(`"data":{"type":"data","data":"${pngBase64}"}`);
  });

  test.each([
    ['v3', { temperature: 1 }, { warnings: [{ type: 'unsupported', feature: 'temperature' }] }],
    [
      'v2',
      { maxOutputTokens: 9 },
      { warnings: [{ type: 'unsupported-setting', setting: 'maxOutputTokens' }] },
    ],
    ['v3', { reasoningEffort: 'low' }, { request: { body: { model: 'm' } } }],
  ])('of %s that drops %o is an error', async (version, tuning, result) => {
    const ask = withPolicy({ judges: { sdk: { model: written(version, result), ...tuning } } });
    expect((await errorOf(ask({ model: 'sdk' }))).message).toContain(
      `does not take this ${Object.keys(tuning)}`,
    );
  });

  test('votes apart from its namesake at another address', async () => {
    const servers = [await serveModels(), await serveModels()];
    const [a, b] = servers.map(({ url }) => ({ model: compatible(url) }));
    const ask = withPolicy({ judges: { a, b } });
    await ask({ jury: ['a', 'b'] });
    await ask({ jury: ['a', 'b'] });
    expect(servers.map(({ asked }) => asked.length)).toEqual([1, 1]);
  });
});

describe('the cache key', () => {
  test('covers a hosted address, and a replay needs no key', async () => {
    const [first, second] = [await serveModels(), await serveModels()];
    const { ask } = projectWith({
      JUDGE_MODEL: 'openai/m',
      OPENAI_API_KEY: 'sk-1',
      OPENAI_BASE_URL: first.url,
    });
    await ask();
    vi.stubEnv('OPENAI_BASE_URL', second.url);
    expect((await errorOf(ask({}, { cache: 'only' }))).code).toBe('CACHE_MISS');
    await ask();
    vi.stubEnv('OPENAI_API_KEY', undefined).stubEnv('OPENAI_BASE_URL', `${first.url}/?api-key=rotated`);
    expect((await ask({}, { cache: 'only' })).pass).toBe(true);
    expect([first.asked.length, second.asked.length]).toEqual([1, 1]);
  });

  test("covers the gateway's address in a replay too, unless none is set", async () => {
    const { url } = await serveModels();
    const { ask } = projectWith({ JUDGE_MODEL: 'm', JUDGE_GATEWAY_BASE_URL: url });
    await ask();
    vi.stubEnv('JUDGE_GATEWAY_BASE_URL', `${url}?deployment=other`);
    expect((await errorOf(ask({}, { cache: 'only' }))).code).toBe('CACHE_MISS');
    vi.stubEnv('JUDGE_GATEWAY_BASE_URL', undefined);
    expect((await ask({}, { cache: 'only' })).pass).toBe(true);
  });

  const provider = (note: string, judges: string) => `
    import { reply } from './reply.js';
    // ${note}
    const complete = async () => ({ text: reply, stop: 'end', at: process.env.ACME_URL, key: process.env.ACME_KEY });
    export default { providers: { acme: { complete } }, judges: ${judges} };`;
  const replying = (answer: string) =>
    `export const reply = ${JSON.stringify(passing.replace('yes', answer))};`;

  test("covers a custom provider's code, its imports and its address, but no policy, key or path", async () => {
    const files = { [configFile]: provider('One', '{}'), 'config/reply.ts': replying('yes') };
    const { root, write } = projectWith({ JUDGE_MODEL: 'acme/m' }, files);
    const ask = (input = {}) => judge({ ...ferry, ...input }, { project: openProject(root) });
    expect((await ask()).pass).toBe(true);

    write(configFile, provider('Two', '{ named: { model: "acme/m", cut: 0.9 } }'));
    vi.stubEnv('ACME_KEY', 'rotated');
    expect((await ask({ model: 'named' })).cost.calls).toBe(0);
    const elsewhere = projectWith({}, files);
    await elsewhere.ask();
    expect(voteFiles(elsewhere.root)).toEqual(voteFiles(root));

    vi.stubEnv('ACME_URL', 'https://other.invalid');
    expect((await ask()).cost.calls).toBe(1);
    write('config/reply.ts', replying('no'));
    expect((await ask()).pass).toBe(false);
  });

  test("is the same with and without the /v1 of Anthropic's address", async () => {
    const { ask, url } = await hosted('anthropic');
    await ask();
    vi.stubEnv('ANTHROPIC_BASE_URL', `${url}/v1`);
    expect((await ask({}, { cache: 'only' })).pass).toBe(true);
  });

  test('tells apart two providers that one test file registers', async () => {
    const { ask } = projectWith({ JUDGE_MODEL: 'edited/m' });
    registerProvider('edited', { complete: async () => ({ text: passing, stop: 'end' }) });
    expect((await ask()).pass).toBe(true);
    registerProvider('edited', {
      complete: async () => ({ text: passing.replace('yes', 'no'), stop: 'end' }),
    });
    expect((await ask()).pass).toBe(false);
  });
});

describe('an id', () => {
  const id = 'openai/gpt-oss-20b';
  async function besideGateway(list: string[] | Response) {
    const [gateway, openai] = [await serveModels(list), await serveModels()];
    const env = { JUDGE_GATEWAY_BASE_URL: gateway.url, OPENAI_BASE_URL: openai.url, OPENAI_API_KEY: 'sk-1' };
    const models = () => [gateway, openai].map(({ asked }) => asked.map(({ model }) => model));
    return { ...projectWith({ ...env, JUDGE_MODEL: id }), gateway, models };
  }

  test.each([
    ['lists it too', () => [id]],
    ['lists it with its default tag', () => [`${id}:latest`]],
    ['does not answer', () => failure(503, 'Starting')],
    ['refuses the key', () => failure(401, 'No')],
  ])('with a hosted prefix is sent nowhere when the gateway %s, until it says which', async (_, list) => {
    const { ask, models, gateway } = await besideGateway(list());
    expect((await errorOf(ask())).message).toContain(
      `Write gateway/${id} for the gateway's model, or provider/${id}`,
    );
    expect(models()).toEqual([[], []]);
    expect(JSON.stringify(gateway.seen)).not.toMatch(/ferry|sk-1/);
    await ask({ model: `gateway/${id}` });
    await ask({ model: `provider/${id}` });
    expect(models()).toEqual([[id], ['gpt-oss-20b']]);
  });

  test.each([
    ['lists others', () => ['other']],
    ['keeps no list', () => failure(404, 'No such route')],
  ])(
    'with a hosted prefix goes to its provider when the gateway %s, which is asked once',
    async (_, list) => {
      const { ask, models, gateway } = await besideGateway(list());
      await ask({ samples: 2 });
      expect([models(), gateway.seen.length]).toEqual([[[], ['gpt-oss-20b', 'gpt-oss-20b']], 1]);
    },
  );

  test.each(['locl/big', 'lcoal/big', 'embeded/a/b', 'provider/big', 'provider/locl/big'])(
    '%s is taken for a slip, unless the gateway lists it or is named',
    async (model) => {
      const { ask, models } = await besideGateway(['legal/big']);
      expect((await errorOf(ask({ model }))).message).toContain(`write gateway/${model}`);
      const meant = ['legal/big', 'Qwen/unlisted', 'local-model'];
      for (const other of [...meant, `gateway/${model}`]) await ask({ model: other });
      expect(models()).toEqual([[...meant, model], []]);
    },
  );

  test('with a hosted prefix replays without asking the gateway', async () => {
    const { ask, gateway } = await besideGateway(failure(503, 'Starting'));
    await ask({ model: `provider/${id}` });
    expect([(await ask()).pass, gateway.seen]).toEqual([true, []]);
  });

  test('has a prefix in any case, a registered one too, and shares its votes', async () => {
    const [gateway, ollama] = [await serveModels(), await serveOllama({ 'big:8b': {} })];
    const { ask } = projectWith({ JUDGE_GATEWAY_BASE_URL: gateway.url, OLLAMA_HOST: ollama.url });
    registerProvider('Acme', { complete: async () => ({ text: passing, stop: 'end' }) });
    for (const model of ['Local/big:8b', 'local/big:8b', ' LOCAL/big:8b', 'aCME/m']) await ask({ model });
    expect([gateway.asked.length, ollama.asked.length]).toEqual([0, 1]);
  });

  test('has one spelling, which means the same model, and gateway/ takes anything', async () => {
    const piece = fc.constantFrom('gateway/', 'Gateway/', 'provider/', 'OpenAI/', 'local/', 'm', '/', ' ');
    const ids = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
    await fc.assert(
      fc.property(ids, (written) => {
        const { id, servedBy, name } = parseModelId(written);
        expect(parseModelId(id)).toMatchObject({ id, servedBy, name });
        expect(parseModelId(`gateway/${written}`)).toMatchObject({ servedBy: 'gateway', name: written });
      }),
      { seed: 13, numRuns: 500 },
    );
  });
});
