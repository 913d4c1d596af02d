import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { scrub } from '../../src/providers/secrets.js';
import type { JudgeProvider } from '../../src/records/provider.js';
import {
  completion,
  errorOf,
  failure,
  gatewayWith,
  hang,
  numbered,
  passing,
  png,
  projectWith,
} from './servers.js';

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe('retries', () => {
  test('a 429, a 500 and a reset socket, then a good reply, give a verdict', async () => {
    const { ask, seen } = await gatewayWith((_, call, outgoing) => {
      if (call === 0) return (outgoing.destroy(), hang);
      return (
        [failure(500, 'Oops'), failure(429, 'Slow down', { 'retry-after': '1' })][call - 1] ?? completion()
      );
    });
    expect((await ask()).pass).toBe(true);
    expect(seen).toHaveLength(4);
    expect(seen[3].at - seen[2].at).toBeGreaterThan(990);
  });

  test('Retry-After as a date is honoured, and holds back the other calls too', async () => {
    const until = Math.ceil(Date.now() / 1000) * 1000 + 2000;
    const { ask, seen } = await gatewayWith(() =>
      Date.now() < until
        ? failure(429, 'Slow down', { 'retry-after': new Date(until).toUTCString() })
        : completion(),
    );
    await times(20, (index) => ask(numbered(index)));
    expect(seen.length).toBeLessThanOrEqual(20 + 8);
  });

  test('a Retry-After of an hour is an error at once that names the wait', async () => {
    const { ask, seen } = await gatewayWith(() => failure(429, 'Slow down', { 'retry-after': '3600' }));
    expect(await errorOf(ask())).toMatchObject({
      code: 'RATE_LIMITED',
      message: expect.stringContaining('3600 s'),
    });
    expect(seen).toHaveLength(1);
  });

  test('HTTP 500 for ever is an error, 1,000 calls do not each back off, and a recovery is seen at once', async () => {
    let broken = true;
    const { ask, seen } = await gatewayWith(() => (broken ? failure(500, 'Oops') : completion()));
    const errors = await times(1000, (index) => errorOf(ask(numbered(index))));
    expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['SERVER_ERROR']));
    expect(seen.length).toBeLessThan(1100);
    broken = false;
    expect((await ask()).pass).toBe(true);
  });
});

describe('deadlines', () => {
  test('a server that never sends headers is an error at the deadline, not retried', async () => {
    const { ask, seen } = await gatewayWith(() => hang, { JUDGE_TIMEOUT_MS: '1500' });
    expect(await errorOf(ask())).toMatchObject({
      code: 'TIMEOUT',
      message: expect.stringContaining('JUDGE_TIMEOUT_MS'),
    });
    expect(seen).toHaveLength(1);
    await seen[0].closed;
  });

  test("1,000 calls to a hung model do not each wait out the deadline, and another model's still run", async () => {
    const { ask, seen } = await gatewayWith(({ body }) => (body.model === 'judge' ? hang : completion()), {
      JUDGE_TIMEOUT_MS: '1500',
    });
    const [errors, other] = await Promise.all([
      times(1000, (index) => errorOf(ask(numbered(index)))),
      ask({ model: 'other' }),
    ]);
    expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(['TIMEOUT']));
    expect(seen.length).toBeLessThan(30);
    expect(other.pass).toBe(true);
  });
});

describe('thirty checks against a server that takes one at a time all finish', () => {
  test('when it queues the others, for longer than the deadline', async () => {
    let line = Promise.resolve();
    const { ask } = await gatewayWith(
      (_, __, outgoing) =>
        (line = line.then(() => (outgoing.destroyed ? undefined : delay(400)))).then(() => completion()),
      { JUDGE_TIMEOUT_MS: '2800' },
    );
    expect((await times(30, (index) => ask(numbered(index)))).filter(({ pass }) => pass)).toHaveLength(30);
  });

  test.each([429, 503])(
    'when it turns the others away with %i, and fewer are then sent at once',
    async (status) => {
      let busy = false;
      const { ask, seen } = await gatewayWith(async () => {
        if (busy) return failure(status, 'One at a time');
        busy = true;
        await delay(30);
        busy = false;
        return completion();
      });
      expect((await times(30, (index) => ask(numbered(index)))).filter(({ pass }) => pass)).toHaveLength(30);
      expect(seen.length).toBeLessThan(50);
    },
  );
});

describe('the queue', () => {
  test('sends a request again that spent its deadline behind an abandoned one', async () => {
    const { ask, seen } = await gatewayWith(
      (_, call) => (call === 1 || call === 2 ? hang : delay(100, completion())),
      { JUDGE_CONCURRENCY: '2', JUDGE_TIMEOUT_MS: '1500' },
    );
    expect((await times(3, (index) => ask(numbered(index)))).filter(({ pass }) => pass)).toHaveLength(3);
    expect(seen).toHaveLength(5);
  });

  test('holds one limit for an endpoint, however many times the project is opened', async () => {
    const { ask, root, load } = await gatewayWith(() => delay(100, completion()), { JUDGE_CONCURRENCY: '3' });
    await times(12, (index) => ask(numbered(index), { project: openProject(root) }));
    expect(load.peak).toBe(3);
  });

  test('sends calls in the order that they came', async () => {
    const { ask, seen } = await gatewayWith(() => completion(), { JUDGE_CONCURRENCY: '1' });
    await times(10, (index) => ask(numbered(index)));
    expect(seen.map(({ body }) => /Ferry (\d)/.exec(JSON.stringify(body))![1]).join('')).toBe('0123456789');
  });

  test('cancelling closes the sockets, sends nothing more, and frees the queue', async () => {
    const { ask, seen } = await gatewayWith((_, call) => (call < 8 ? hang : completion()));
    const controller = new AbortController();
    const errors = times(100, (index) => errorOf(ask(numbered(index), { signal: controller.signal })));
    await vi.waitUntil(() => seen.length === 8, 30_000);
    controller.abort();
    expect(new Set((await errors).map(({ code }) => code))).toEqual(new Set(['CANCELLED']));
    await Promise.all(seen.map(({ closed }) => closed));
    expect((await ask()).pass).toBe(true);
    expect(seen).toHaveLength(9);
  });
});

describe('a custom provider', () => {
  const good = { text: passing, stop: 'end' } as const;
  function custom(provider: Partial<JudgeProvider>, env = {}) {
    const providers = new Map([['acme/judge', { complete: async () => good, ...provider }]]);
    const { ask } = projectWith({ JUDGE_MODEL: 'acme/judge', ...env });
    return (input = {}, options = {}) => ask(input, { providers, ...options });
  }

  test('that ignores its signal still ends at the deadline', async () => {
    const ask = custom({ complete: () => new Promise(() => undefined) }, { JUDGE_TIMEOUT_MS: '50' });
    expect((await errorOf(ask())).code).toBe('TIMEOUT');
  });

  test('is retried by the status that it throws', async () => {
    const complete = vi
      .fn()
      .mockRejectedValueOnce({ status: 429, headers: { 'Retry-After': '0.01' } })
      .mockResolvedValue(good);
    expect((await custom({ complete })()).pass).toBe(true);
    expect(complete).toHaveBeenCalledTimes(2);
  });

  test('that throws its key has it hidden, in the cause too', async () => {
    const key = 'AIzaQ7v0Lk2mPq9sXw4';
    const complete = vi.fn().mockRejectedValue(new Error(`Bad URL ?key=${key}`, { cause: { key } }));
    const error = await errorOf(custom({ complete }, { ACME_API_KEY: key })());
    expect(error.message).toContain('Bad URL ?key=[hidden]');
    expect(inspect(error, { depth: null })).not.toContain(key);
    expect(complete).toHaveBeenCalledOnce();
  });

  test('that leaves out the stop reason gives no verdict', async () => {
    const ask = custom({ complete: vi.fn().mockResolvedValue({ text: passing }) });
    expect(await errorOf(ask())).toMatchObject({
      code: 'BAD_REPLY',
      message: expect.stringContaining('stop'),
    });
  });

  test('that lacks vision is not sent an image', async () => {
    const complete = vi.fn();
    const ask = custom({ complete, describe: async () => ({ vision: false }) });
    expect((await errorOf(ask({ image: png }))).code).toBe('NO_VISION');
    expect(complete).not.toHaveBeenCalled();
  });

  test('is prepared once, outside the deadline, though the first caller leaves', async () => {
    const prepare = vi.fn((_: string, signal: AbortSignal) => delay(400, undefined, { signal }));
    const ask = custom({ prepare }, { JUDGE_TIMEOUT_MS: '100' });
    const leaver = errorOf(ask({}, { signal: AbortSignal.timeout(200) }));
    await times(5, (index) => ask(numbered(index)));
    await ask(numbered(6));
    expect((await leaver).code).toBe('CANCELLED');
    expect(prepare).toHaveBeenCalledOnce();
  });

  test('whose preparation failed is prepared again', async () => {
    const ask = custom({
      prepare: vi.fn().mockRejectedValueOnce(new Error('Disk full')).mockResolvedValue(undefined),
    });
    expect((await errorOf(ask())).message).toContain('Disk full');
    expect((await ask()).pass).toBe(true);
  });
});

test('no run of eight characters of a key survives scrubbing, and other text does', async () => {
  const words = fc.stringMatching(/^[ -/:-@]{0,20}$/).filter((text) => !/\*\*|\.\.\./.test(text));
  await fc.assert(
    fc.property(
      fc.stringMatching(/^[A-Za-z0-9]{24,60}$/),
      fc.nat(15),
      words,
      words,
      (key, from, before, after) => {
        expect(scrub(before + key.slice(from) + after, [key])).toBe(`${before}[hidden]${after}`);
      },
    ),
    { seed: 1 },
  );
});
