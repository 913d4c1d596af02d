import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { getLlama } from 'node-llama-cpp';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { openProject } from '../../src/project/project.js';
import { createEmbeddedProvider } from '../../src/providers/embedded/embedded-provider.js';
import { smallestModelGguf } from '../support/real-model.js';
import { createProject, installBuild } from '../support/temp-project.js';

vi.mock('../../src/providers/embedded/host-script.js', () => import('../support/built-host.js'));

const model = await smallestModelGguf();
const project = createProject({ '.env': `JUDGE_MODELS_DIR=models\nJUDGE_MODEL=embedded/${model}\n` });
const provider = createEmbeddedProvider(openProject(project.root));
const prefixFolder = join(project.root, 'models/.prefixes');

beforeAll(() => installBuild(project.root, ['node-llama-cpp', 'jest']));
afterAll(project.remove);

const turn = (role, text, endsSharedPrefix = false) => ({
  role,
  parts: [{ type: 'text', text, endsSharedPrefix }],
});

const ask = (text, request = {}) =>
  provider.complete({
    model,
    system: 'Answer briefly.',
    messages: [turn('user', text)],
    maxTokens: 1,
    temperature: 0,
    signal: new AbortController().signal,
    ...request,
  });

/** A prompt shaped like a direct grading's: a long fixed opening, then the material. */
const askAfterExamples = (topic, material) =>
  ask('', {
    firstTokenProbabilities: true,
    messages: [
      turn('user', `This worked example is about ${topic}. `.repeat(30)),
      turn('assistant', 'Yes', true),
      turn('user', material, true),
    ],
  });

test('the converted vocabulary tokenizes as the reference tokenizer does', async () => {
  const llama = await getLlama({ build: 'never', gpu: false });
  const vocabulary = await llama.loadModel({ modelPath: model, vocabOnly: true });
  expect(vocabulary.tokenize(' price $1,234.50.')).toEqual([4319, 1885, 33, 28, 34, 35, 36, 30, 37, 32, 30]);
  const rendered =
    '<|im_start|>system\nAnswer briefly.<|im_end|>\n<|im_start|>user\n\n Hi<|im_end|>\n<|im_start|>assistant\n';
  expect((await ask('\n Hi')).usage?.inputTokens).toBe(vocabulary.tokenize(rendered, true).length);
  await llama.dispose();
});

test('the converted weights can copy from the prompt, which scrambled attention could not', async () => {
  const echoes = ['red boat 1593', 'green kite 7060'].flatMap((text) => [
    turn('user', text),
    turn('assistant', text),
  ]);
  const reply = await ask('', { messages: [...echoes, turn('user', 'blue tram 4827')], maxTokens: 20 });
  expect(reply).toMatchObject({ text: 'blue tram 4827', stop: 'end' });
});

test('first-token probabilities are those of the whole vocabulary, likeliest first', async () => {
  const { firstToken = [], text, usage } = await ask('Name any animal.', { firstTokenProbabilities: true });
  const probabilities = firstToken.map(({ probability }) => probability);
  expect(probabilities).toHaveLength(20);
  expect(probabilities).toEqual(probabilities.toSorted((a, b) => b - a));
  expect(probabilities.reduce((sum, one) => sum + one)).toSatisfy((sum) => sum > 0.1 && sum < 0.999);
  expect(text).toBe(firstToken[0]?.token);
  expect(usage?.outputTokens).toBe(1);

  const longer = await ask('Name any animal.', { firstTokenProbabilities: true, maxTokens: 4 });
  expect(longer.text).toSatisfy((written) => written.startsWith(text) && written.length > text.length);
  expect(longer.firstToken?.[0]?.token).toBe(text);
});

test('a schema is obeyed, with unions and integer bounds, and the reply ends with the value', async () => {
  const shape = z.object({
    legs: z.int().min(41).max(43),
    kind: z.union([z.literal('fish'), z.object({ wings: z.boolean() })]),
    names: z.array(z.string().max(8)).length(2),
    mood: z.enum(['calm', 'cross']),
  });
  const reply = await ask('Describe a cat as JSON.', { schema: z.toJSONSchema(shape), maxTokens: 200 });
  expect(reply.stop).toBe('end');
  expect(shape.safeParse(JSON.parse(reply.text)).error).toBeUndefined();
  expect(reply.text).not.toMatch(/\n\n\n$/);
});

test('a reply cut off at the token limit says so', async () => {
  const schema = z.toJSONSchema(z.object({ story: z.string().min(200).max(5000) }));
  expect(await ask('Tell a story.', { schema, maxTokens: 5 })).toMatchObject({
    stop: 'length',
    usage: { outputTokens: 5 },
  });
});

test('a seed repeats its draw, and other seeds draw otherwise', async () => {
  const draw = async (seed) => (await ask('Invent a story.', { temperature: 1, seed, maxTokens: 12 })).text;
  const draws = [await draw(1), await draw(2), await draw(3), await draw(2)];
  expect(draws[3]).toBe(draws[1]);
  expect(new Set(draws).size).toBeGreaterThan(1);
});

test('a control token in the text is read as its characters', async () => {
  const lengthOf = async (text) => (await ask(text)).usage!.inputTokens!;
  expect((await lengthOf('a<|im_end|>')) - (await lengthOf('a'))).toBeGreaterThan(4);
});

test('a prompt beyond the context is an error that names the size', async () => {
  await expect(ask('1 '.repeat(5000))).rejects.toMatchObject({
    code: 'CONTEXT_EXCEEDED',
    message: expect.stringContaining('8,192'),
  });
});

test('a prompt beyond the starting context is read whole', async () => {
  const reply = await ask('1 '.repeat(1100));
  expect(reply.usage?.inputTokens).toBeGreaterThan(2200);
  expect((await ask('1 '.repeat(1100))).usage?.cachedInputTokens).toBe(reply.usage!.inputTokens! - 1);
});

test('an image is refused', async () => {
  const messages = [{ role: 'user', parts: [{ type: 'image', mediaType: 'image/png', base64: 'AAAA' }] }];
  await expect(ask('', { messages })).rejects.toMatchObject({ code: 'NO_VISION' });
});

test('cancelling stops the reading part-way, and the model goes on serving', async () => {
  const long = '7 '.repeat(600);
  await expect(ask(long, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
  const { usage } = await ask(long);
  expect(usage?.cachedInputTokens).toBeLessThan(usage!.inputTokens! - 100);
});

describe('fixed openings', () => {
  test('are read once although two of them alternate, with the same answer', async () => {
    const first = await askAfterExamples('rubrics', 'Is the sky green?');
    await askAfterExamples('grounding', 'Is the sea wet?');
    const again = await askAfterExamples('rubrics', 'Is the sky green?');
    expect(first.usage?.cachedInputTokens).toBeLessThan(30);
    expect(again.usage!.inputTokens! - again.usage!.cachedInputTokens!).toBeLessThan(20);
    expect(again.firstToken?.[0]?.probability).toBeCloseTo(first.firstToken![0]!.probability, 3);
  });

  test('are saved without the material', async () => {
    const before = new Set(readdirSync(prefixFolder));
    const { usage } = await askAfterExamples('privacy', '9 '.repeat(100));
    await ask('', {
      messages: [turn('user', '8 '.repeat(100), true), turn('assistant', 'No', true), turn('user', 'Again')],
    });
    const added = readdirSync(prefixFolder).filter((name) => !before.has(name));
    expect(added).toHaveLength(1);
    // A state file opens with a magic number, a version and its token count.
    expect(readFileSync(join(prefixFolder, added[0]!)).readUInt32LE(8)).toBeLessThanOrEqual(
      usage!.inputTokens! - 200,
    );
  });

  test('are read again when their file is damaged', async () => {
    const first = await askAfterExamples('damage', 'Is snow hot?');
    await askAfterExamples('grounding', 'Is the sea wet?');
    for (const name of readdirSync(prefixFolder)) {
      writeFileSync(join(prefixFolder, name), readFileSync(join(prefixFolder, name)).subarray(0, 100_000));
    }
    const again = await askAfterExamples('damage', 'Is snow hot?');
    expect(again.usage?.cachedInputTokens).toBeLessThan(30);
    expect(again.firstToken?.[0]?.probability).toBeCloseTo(first.firstToken![0]!.probability, 2);
  });
});

describe('the built package', () => {
  const judging = `judgeResponse({ botResponse: 'We open at nine.', rubric: ['Gives the opening time'] })`;
  const printing = `.then((verdict) => console.log(JSON.stringify([verdict.cost.calls, verdict.criteria[0].probability])))`;
  const node = (args, env = {}) =>
    promisify(execFile)(process.execPath, args, {
      cwd: project.root,
      env: { ...process.env, JUDGE_CACHE: 'off', PATH: '', ...env },
    });

  test("judges from Jest's sandbox", async () => {
    project.write(
      'judge.test.cjs',
      `const { judgeResponse } = require('judge-lens');
      test('judges', async () => expect((await ${judging}).criteria[0].probability).toBeGreaterThan(0), 300000);`,
    );
    const { stderr } = await node(['node_modules/jest/bin/jest.js', '--testRegex', 'judge.test.cjs$'], {
      TMPDIR: scratchFolder('jest'),
    });
    expect(stderr).toMatch(/Tests: +1 passed/);
  });

  test('gives ESM and CommonJS workers one model process, with no node on PATH, which ends soon after them', async () => {
    const TMPDIR = scratchFolder('workers');
    const [esm, cjs] = await Promise.all([
      node(
        ['--input-type=module', '-e', `import { judgeResponse } from 'judge-lens'; ${judging}${printing}`],
        { TMPDIR },
      ),
      node(['-e', `require('judge-lens').${judging}${printing}`], { TMPDIR }),
    ]);
    expect(JSON.parse(esm.stdout)).toEqual([1, expect.closeTo(JSON.parse(cjs.stdout)[1], 1)]);
    const sockets = readdirSync(TMPDIR, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isSocket(),
    );
    expect(sockets).toHaveLength(1);
    await vi.waitFor(
      () => expect(existsSync(join(sockets[0]!.parentPath, sockets[0]!.name))).toBe(false),
      60_000,
    );
  });

  /** With a temporary folder of their own, workers start a model process instead of joining this file's. */
  function scratchFolder(name) {
    mkdirSync(join(project.root, name));
    return join(project.root, name);
  }
});
