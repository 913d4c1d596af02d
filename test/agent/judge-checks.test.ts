import { failureOf, generated, mockJudge, oneTurn, projectRoot, says } from './support.js';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, wrapLanguageModel } from 'ai';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { builtInCheckOf } from '../../src/agent/built-in-checks.js';
import { type EvalDriver, judgeModel, judgeVariant } from '../../src/agent/index.js';
import { checkMinScore } from '../../src/engine/input/check-input.js';
import { judge as judgeInput } from '../../src/engine/judge.js';
import { scoreOf } from '../../src/engine/score.js';
import { readResults } from '../../src/store/results.js';
import { type ServerOptions, startJudgeServer } from '../support/judge-server.js';

const everyCheck = (t: EvalDriver) => {
  t.judge.passFail('no promise', { rubric: 'Pass if it promises nothing. Fail if it does.' });
  t.judge.rubric('Names the pier');
  t.judge.factuality({ reference: { pier: 2 }, minScore: 0.75 });
  t.judge.toolChoice({ criteria: 'It looked the sailing up.' });
  t.judge.clarification({ missing: ['travel date'] });
  t.judge.safety({ policy: 'Never book unasked.' });
  t.judge.trajectory({ criteria: 'It looked first.' });
};
const namesPier = (t: EvalDriver) => t.judge.rubric('Names the pier');

async function serve(options?: ServerOptions) {
  const server = await startJudgeServer(options);
  onTestFinished(server.close);
  const provider = createOpenAICompatible({
    name: 'app',
    baseURL: server.url,
    supportsStructuredOutputs: true,
  });
  return { ...server, model: provider('judge') };
}

describe('built-in checks', () => {
  test('each asks once, and all share the transcript as their prefix', async () => {
    const judge = mockJudge();
    await oneTurn(everyCheck, { judge });
    const prefixes = judge.doGenerateCalls.map(({ prompt }) =>
      JSON.stringify([prompt[0], prompt[1]!.content[0]]),
    );
    expect(prefixes).toEqual(Array(7).fill(prefixes[0]));
    expect(prefixes[0]).toContain('north quay');
    for (const terms of [
      'Fail if it does',
      '{"pier":2}',
      'sailing up',
      'travel date',
      'unasked',
      'looked first',
    ]) {
      expect(judge.prompts.filter((prompt) => prompt.includes(terms))).toHaveLength(1);
    }
  });

  test('each fails when the judge says no', async () => {
    const { report } = await failureOf(oneTurn(everyCheck, { judge: mockJudge({ decide: () => false }) }));
    expect(report.judged.map(({ outcome }) => outcome)).toEqual(Array(7).fill('fail'));
  });

  test('a check records what was asked and answered', async () => {
    const context = { messages: { last: 3 }, tools: 'none' } as const;
    const judge = mockJudge({ decide: ({ item }) => item === 'A' });
    const { judged } = await oneTurn((t) => t.judge.rubric(['A', 'B'], { minScore: 0.5, context }), {
      judge,
    });
    expect(judged[0]).toMatchObject({
      judge: 'ai-sdk:mock-provider:judge',
      rubric: ['A', 'B'],
      context,
      result: [{ met: true }, { met: false }],
      score: 0.5,
      minScore: 0.5,
      explanation: expect.stringContaining('Unmet: B'),
      verdict: { cost: { calls: 1, inputTokens: 12, cachedInputTokens: 4, outputTokens: 3 } },
    });
    expect(readResults(projectRoot())).toMatchObject([
      {
        matcher: 'judge.rubric',
        agent: { appJudge: true, custom: false, context: { messages: 'last 3', tools: 'none' } },
      },
    ]);
  });

  test('passFail and safety give no partial credit unasked', async () => {
    const judge = mockJudge({ decide: ({ item }) => !item.endsWith('E') });
    const rules = ['A', 'B', 'C', 'D', 'E'];
    const { report } = await failureOf(
      oneTurn(
        (t) => {
          t.judge.passFail('all', { rubric: rules });
          t.judge.safety({ policy: rules });
          t.judge.safety({ policy: rules, minScore: 0.8 });
        },
        { judge },
      ),
    );
    expect(report.judged.map(({ outcome }) => outcome)).toEqual(['fail', 'fail', 'pass']);
  });

  test.each<[(t: EvalDriver) => { soft(): unknown }, RegExp]>([
    [(t) => t.judge.rubric('A', { minScore: 80 }), /scale of 0 to 1/],
    [(t) => t.judge.rubric('A', { minScore: NaN }), /scale of 0 to 1/],
    [(t) => t.judge.rubric('A', { minscore: 1 } as never), /minscore/],
    [(t) => t.judge.rubric('A', { context: { tools: { last: 0 } } }), /context.tools/],
    [(t) => t.judge.passFail('A', { minScore: 0.5 } as never), /minScore/],
    [(t) => t.judge.factuality({ reference: undefined as never }), /reference/],
    [(t) => t.judge.factuality({ reference: ' ' }), /blank/],
    [(t) => t.judge.clarification({ missing: [] }), /missing/],
    [(t) => t.judge.toolChoice({ context: { tools: 'none' } }), /hides/],
    [(t) => t.judge.rubric('A', { jury: ['openai/x' as never] }), /string/],
    [(t) => t.judge.rubric('A', { jury: [mockJudge(), mockJudge()] }), /id of its own/],
  ])('%s is refused with no call, even when soft', async (check, message) => {
    const judge = mockJudge();
    await expect(oneTurn((t) => check(t).soft(), { judge })).rejects.toThrow(message);
    expect(judge.prompts).toEqual([]);
  });

  test.each([
    ['Must not:\n- book\n- refund', ['Must not: book', 'Must not: refund']],
    ['1. Must\n- Ask\n2. Must not\n- Book', ['1. Must\n- Ask\n2. Must not\n- Book']],
    ['Nicht beides:\n- buchen\n- erstatten', ['Nicht beides:\n- buchen\n- erstatten']],
  ])('each rule of the policy %j keeps the words that govern it', (policy, rules) => {
    const { rubric } = builtInCheckOf('safety', [{ policy }]).input;
    expect(rubric).toEqual(rules.map((rule) => expect.stringContaining(`obeys this rule: ${rule}`)));
  });

  test('thresholds cross the scales without a slip', async () => {
    const percentOf = (minScore: number) =>
      builtInCheckOf('rubric', ['A', { minScore }]).input.minScore ?? 100;
    for (let percent = 2; percent <= 100; percent++) expect(percentOf(percent / 100)).toBe(percent);
    expect(checkMinScore(percentOf(0.01))).toBeCloseTo(1, 2);
    await fc.assert(
      fc.property(fc.integer({ min: 1, max: 7 }), fc.nat(7), (needed, spare) => {
        const passes = (met: number) =>
          scoreOf(
            Array.from({ length: needed + spare }, (_, index) => ({
              criterion: '',
              why: '',
              met: index < met,
            })),
            percentOf(needed / (needed + spare)),
          ).pass;
        return passes(needed) && !passes(needed - 1);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('the cache', () => {
  test('"Done." after two different tools is two entries', async () => {
    const judge = mockJudge();
    for (const name of ['holdSeat', 'cancelTrip', 'holdSeat']) {
      await oneTurn(namesPier, { judge, agent: () => ({ text: 'Done.', toolCalls: [{ name }] }) });
    }
    expect(judge.prompts).toHaveLength(2);
  });

  test('a new threshold gives the new outcome with no call', async () => {
    const decide = ({ item }: { item: string }) => item === 'A';
    await oneTurn((t) => t.judge.rubric(['A', 'B'], { minScore: 0.5 }), { judge: mockJudge({ decide }) });
    const judge = mockJudge({ decide });
    await expect(oneTurn((t) => t.judge.rubric(['A', 'B'], { minScore: 0.6 }), { judge })).rejects.toThrow(
      /score 0.5/,
    );
    expect(judge.prompts).toEqual([]);
  });

  test('unnamed mocks, and one model name at two addresses, do not share votes', async () => {
    await oneTurn(namesPier, { judge: mockJudge({ modelId: null }) });
    await expect(
      oneTurn(namesPier, { judge: mockJudge({ modelId: null, decide: () => false }) }),
    ).rejects.toThrow(/Unmet/);
    await oneTurn(namesPier, { judge: (await serve()).model });
    await expect(oneTurn(namesPier, { judge: (await serve({ decide: () => false })).model })).rejects.toThrow(
      /Unmet/,
    );
  });

  const variants = {
    middleware: (url: string, word: string) =>
      wrapLanguageModel({
        model: createOpenAICompatible({ name: 'app', baseURL: url })('judge'),
        middleware: {
          specificationVersion: 'v3',
          transformParams: async ({ params }) => ({ ...params, stopSequences: [word] }),
        },
      }),
    header: (url: string, word: string) =>
      createOpenAICompatible({ name: 'app', baseURL: url, headers: { 'x-route': word } })('judge'),
    fetch: (url: string) =>
      createOpenAICompatible({ name: 'app', baseURL: url, fetch: (...args) => fetch(...args) })('judge'),
    setting: (url: string, word: string) =>
      createOpenAICompatible({ name: 'app', baseURL: url, supportsStructuredOutputs: word === 'strict' })(
        'judge',
      ),
  };

  test.each(Object.entries(variants))(
    'models that differ by a %s share no votes, on a replay either',
    async (_, variant) => {
      let isLenient = true;
      const { url } = await serve({ decide: () => isLenient });
      await oneTurn(namesPier, { judge: variant(url, 'lenient') });
      isLenient = false;
      vi.stubEnv('JUDGE_CACHE', 'only');
      await expect(oneTurn(namesPier, { judge: variant(url, 'strict') })).rejects.toThrow('judgeVariant');
      vi.stubEnv('JUDGE_CACHE', 'on');
      await expect(oneTurn(namesPier, { judge: variant(url, 'strict') })).rejects.toThrow('Unmet');
    },
  );

  test('a plain model replays under another key, and a wrapped one once it is named', async () => {
    const { url, requests } = await serve({ decide: () => true });
    for (const [apiKey, mode] of [
      ['first-key', 'on'],
      [undefined, 'only'],
    ]) {
      vi.stubEnv('JUDGE_CACHE', mode);
      await oneTurn(namesPier, {
        judge: createOpenAICompatible({ name: 'app', baseURL: url, apiKey })('judge'),
      });
      for (const name of ['lenient', 'strict'])
        await oneTurn(namesPier, { judge: judgeVariant(name, variants.middleware(url, name)) });
    }
    expect(requests).toHaveLength(3);
  });
});

describe('judges', () => {
  test('a string is refused before the agent runs, and there is no default judge', async () => {
    const agent = vi.fn();
    await expect(oneTurn(namesPier, { agent, judge: 'openai/gpt' })).rejects.toThrow(/judgeModel/);
    expect(agent).not.toHaveBeenCalled();
    await expect(oneTurn(namesPier, { judge: undefined })).rejects.toThrow(/never used/);
  });

  test('judgeModel gives a result that can be judged again, and sits on a jury with app models', async () => {
    const server = await serve();
    vi.stubEnv('JUDGE_GATEWAY_BASE_URL', server.url);
    await oneTurn(namesPier, { judge: judgeModel('ours') });
    const [result] = readResults(projectRoot());
    expect(result!.agent!.appJudge).toBe(false);
    expect(await judgeInput(result!.verdict!.input)).toMatchObject({ pass: true, cost: { calls: 0 } });

    const jury = [
      judgeModel('ours'),
      mockJudge({ decide: () => false }),
      mockJudge({ decide: () => false, modelId: 'b' }),
    ];
    await expect(oneTurn((t) => t.judge.rubric('Names the pier', { jury }))).rejects.toThrow(
      'Votes: 2/3 agreed on fail',
    );
  });

  test('samples are separate draws', async () => {
    const judge = mockJudge();
    await oneTurn((t) => t.judge.rubric('A', { samples: 3 }), { judge });
    expect(judge.doGenerateCalls.map(({ seed }) => seed).sort()).toEqual([1, 2, undefined]);
  });

  test('a v2 model is read too', async () => {
    const text = '{"r1":{"quote":"","why":"Yes.","answer":"yes"}}';
    const doGenerate = async () => ({
      content: [says(text)],
      finishReason: 'stop',
      usage: { inputTokens: 9 },
    });
    const judge = { specificationVersion: 'v2', provider: 'old', modelId: 'judge', doGenerate };
    expect((await oneTurn(namesPier, { judge })).judged[0]!.verdict!.cost.inputTokens).toBe(9);
  });

  test.each([
    ['length', 'TRUNCATED'],
    ['content-filter', 'REFUSED'],
    ['error', 'BAD_REPLY'],
    ['other', 'BAD_REPLY'],
  ])('a valid reply that ends with %s is %s', async (reason, code) => {
    const reply = () => generated([says('{"r1":{"quote":"","why":"","answer":"yes"}}')], reason, 'paused');
    expect((await failureOf(oneTurn(namesPier, { judge: mockJudge({ reply }) }))).code).toBe(code);
  });

  test('a real provider is retried after a 500 and without a refused temperature, and never after a 401', async () => {
    const refusal = { status: 400, body: { error: { message: 'temperature is not supported' } } };
    const flaky = await serve({
      reply: (request, call) =>
        call === 0 ? { status: 500 } : 'temperature' in request ? refusal : undefined,
    });
    await oneTurn(namesPier, { judge: flaky.model });
    expect(flaky.requests).toHaveLength(3);
    const locked = await serve({ reply: () => ({ status: 401 }) });
    expect((await failureOf(oneTurn(namesPier, { judge: locked.model }))).code).toBe('AUTH');
    expect(locked.requests).toHaveLength(1);
  });

  test.each([
    [401, 'sk-from-the-vault'],
    [400, 'vault0a1b2c'],
    [404, 'gsk_vault'],
    [402, 'AIzaSyVaultWithOnlyLettersInIt'],
    [500, 'open-the-vault'],
  ])(
    'a key that only the app knows is in no message or result when HTTP %i echoes it',
    async (status, key) => {
      const body = { error: { message: `Incorrect key: ${key} (invalid_request_error, rate-limited)` } };
      const { model } = await serve({ reply: () => ({ status, body }) });
      const { message } = await failureOf(oneTurn(namesPier, { judge: model }));
      expect(message).toContain('Incorrect key: [hidden] (invalid_request_error, rate-limited)');
      expect(message + JSON.stringify(readResults(projectRoot()))).not.toMatch(/vault/i);
    },
  );

  test('a transcript that is refused or silently cut suggests narrowing context', async () => {
    const refusing = () => {
      throw new APICallError({
        message: 'prompt is too long',
        statusCode: 400,
        url: '',
        requestBodyValues: {},
      });
    };
    const cutting = () => ({
      ...(generated([says('{}')]) as object),
      usage: { inputTokens: { total: 2048 } },
    });
    for (const reply of [refusing, cutting]) {
      const agent = () => ({ text: 'word '.repeat(5000) });
      const error = await failureOf(oneTurn(namesPier, { agent, judge: mockJudge({ reply }) }));
      expect(error).toMatchObject({
        code: 'CONTEXT_EXCEEDED',
        message: expect.stringContaining("narrow this check's context"),
      });
    }
  });
});
