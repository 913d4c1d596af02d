import { cpSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { verdictsOf } from '../../src/engine/cached-verdicts.js';
import { readCacheFile } from '../../src/store/cache.js';
import { hours, judgedProject, png, replyOf } from './setup.js';

test('a second judgement is a replay, and the folder ignores itself', async () => {
  const { judge, root } = await judgedProject();
  const [first, second] = [await judge(hours), await judge(hours)];
  expect(second).toMatchObject({ criteria: first.criteria, cost: { calls: 0 }, votes: [{ cached: true }] });
  expect(readFileSync(join(root, '.judge/.gitignore'), 'utf8')).toMatch(/^\*$/m);
});

test('off neither reads nor writes, only never calls, and refresh replaces', async () => {
  const { judge, server, root } = await judgedProject({ decide: ({ call }) => call !== 1 });
  await expect(judge(hours, { cache: 'only' })).rejects.toMatchObject({ code: 'CACHE_MISS' });
  await judge(hours, { cache: 'off' });
  expect(existsSync(join(root, '.judge'))).toBe(false);
  expect((await judge(hours)).pass).toBe(false);
  expect((await judge(hours, { cache: 'off' })).pass).toBe(true);
  expect((await judge(hours, { cache: 'only' })).pass).toBe(false);
  await judge(hours, { cache: 'refresh' });
  expect((await judge(hours)).pass).toBe(true);
  expect(server.requests).toHaveLength(4);
});

test('a cache copied to another machine replays with no server, and holds no path', async () => {
  const [here, there] = [await judgedProject({}, { 'shot.png': png('a') }), await judgedProject()];
  await here.judge({ ...hours, image: join(here.root, 'shot.png') });
  cpSync(here.cacheFolder, there.cacheFolder, { recursive: true });
  there.write('.env', 'JUDGE_MODEL=test-judge\nJUDGE_CACHE=only');
  expect((await there.judge({ ...hours, image: png('a') })).score).toBe(67);
  for (const file of there.cacheFiles())
    expect(readFileSync(join(there.cacheFolder, file), 'utf8')).not.toContain(here.root);
});

test.each<[string, (text: string) => string]>([
  ['half-written', (text) => text.slice(0, 80)],
  ['empty', () => ''],
  ['null', () => 'null'],
  [
    'short of an answer',
    (text) => JSON.stringify({ ...JSON.parse(text), answers: JSON.parse(text).answers.slice(0, 2) }),
  ],
])('an entry that is %s is a miss', async (_, damage) => {
  const { judge, cacheFolder, cacheFiles } = await judgedProject();
  await judge(hours);
  const path = join(cacheFolder, cacheFiles()[0]!);
  writeFileSync(path, damage(readFileSync(path, 'utf8')));
  expect(await judge(hours)).toMatchObject({ score: 67, cost: { calls: 1 } });
});

test('an entry from a newer release is refused by name and left untouched', async () => {
  const { judge, cacheFolder, cacheFiles } = await judgedProject();
  await judge(hours);
  const path = join(cacheFolder, cacheFiles()[0]!);
  writeFileSync(path, '{"version":2}');
  for (const cache of ['on', 'refresh'] as const) {
    await expect(judge(hours, { cache })).rejects.toMatchObject({
      code: 'NEWER_FORMAT',
      message: expect.stringContaining(path),
    });
  }
  expect(readFileSync(path, 'utf8')).toBe('{"version":2}');
});

test('a cache that cannot be written gives the right verdict and one warning', async () => {
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  const { judge } = await judgedProject({}, { '.judge/cache': 'a file in the way' });
  expect([(await judge(hours)).score, (await judge(hours)).score]).toEqual([67, 67]);
  expect(warn).toHaveBeenCalledOnce();
  warn.mockRestore();
});

test('identical calls in flight are made once, and one caller cancelling leaves the others', async () => {
  const { judge, server } = await judgedProject({ delayMs: 300 });
  const controller = new AbortController();
  const cancelled = judge(hours, { cache: 'off', signal: controller.signal }).catch(({ code }) => code);
  const others = Array.from({ length: 5 }, () => judge(hours, { cache: 'off' }));
  await vi.waitUntil(() => server.requests.length > 0, { interval: 5, timeout: 20_000 });
  controller.abort();
  expect(await cancelled).toBe('CANCELLED');
  expect((await Promise.all(others)).map(({ score }) => score)).toEqual([67, 67, 67, 67, 67]);
  expect(server.requests).toHaveLength(1);
});

test('a new build of a model is a miss, and with its server down the grading it had is replayed', async () => {
  const { judge } = await judgedProject();
  const firstToken = [{ token: 'yes', probability: 1 }];
  const run = (describe: () => Promise<object>) =>
    judge(hours, {
      providers: new Map([
        ['test-judge', { describe, complete: async () => ({ text: '', stop: 'end', firstToken }) }],
      ]),
    });
  const calls = async (build: string) => (await run(async () => ({ build, parameters: 1e9 }))).cost.calls;
  expect([await calls('a'), await calls('a'), await calls('b')]).toEqual([3, 0, 3]);
  expect(await run(() => Promise.reject(new Error('down')))).toMatchObject({
    cost: { calls: 0 },
    votes: [{ grading: 'direct' }],
  });
});

test("a model's facts are written once, however many votes it casts", async () => {
  const { judge, cacheFolder, cacheFiles } = await judgedProject();
  const firstToken = [{ token: 'yes', probability: 1 }];
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const run = (wait?: Promise<void>) => {
    const complete = async () => (await wait, { text: '', stop: 'end' as const, firstToken });
    const provider = { describe: async () => ({ parameters: 1e9 }), complete };
    return judge(
      { botResponse: wait ? 'Late' : 'Early', rubric: ['A'] },
      { providers: new Map([['test-judge', provider]]) },
    );
  };
  const late = run(held);
  await run();
  const facts = join(
    cacheFolder,
    cacheFiles().find((name) => name.startsWith('facts-'))!,
  );
  const { ino } = statSync(facts);
  release();
  await late;
  expect(statSync(facts).ino).toBe(ino);
});

test('two inputs share an entry only when they are the same', async () => {
  const { judge } = await judgedProject();
  const providers = new Map(
    ['a', 'b'].map((id) => [id, { complete: async () => ({ text: replyOf('no'), stop: 'end' as const }) }]),
  );
  const text = fc.constantFrom('x', 'y', 'x\nResponse: y', 'x y');
  const inputs = fc.record(
    {
      botResponse: text,
      rubric: fc.tuple(text),
      model: fc.constantFrom('a', 'b'),
      userMessage: text,
      referenceAnswer: text,
    },
    { requiredKeys: ['botResponse', 'rubric', 'model'], noNullPrototype: true },
  );
  const seen = new Set<string>();
  await fc.assert(
    fc.property(inputs, async (input) => {
      const { votes } = await judge(input, { providers });
      expect(votes[0]!.cached).toBe(seen.has(JSON.stringify(input)));
      seen.add(JSON.stringify(input));
    }),
    { seed: 4, numRuns: 400 },
  );
});

test("the cache alone gives back tests' verdicts, and not calibration's", async () => {
  const { judge, root, cacheFiles } = await judgedProject({ decide: ({ model }) => model !== 'c' });
  await judge({ ...hours, jury: ['a', 'b', 'c'] });
  await judge({ ...hours, botResponse: 'Other' }, { origin: 'calibration' });
  const entries = cacheFiles().flatMap((file) => readCacheFile(root, file) ?? []);
  expect(verdictsOf(entries, {}).map(({ verdict }) => [verdict.judge, verdict.pass])).toEqual([
    ['a + b + c', true],
  ]);
});
