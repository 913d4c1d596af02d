import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { downloadFetch } from '../../src/providers/transport/fetch.js';
import { claudeMessage, completion, errorOf, gatewayWith, hang, projectWith, serve } from './servers.js';

const key = 'sk-a-key-that-must-stay-home';
const redirect = (location: string, status = 307) => new Response(null, { status, headers: { location } });

test.each([
  ['anthropic', claudeMessage],
  ['openai', completion],
])('a redirect to another origin gets neither the %s key nor the material', async (name, reply) => {
  const elsewhere = await serve(() => reply());
  const home = await serve(() => redirect(elsewhere.url));
  const variable = name.toUpperCase();
  const { ask } = projectWith({ [`${variable}_BASE_URL`]: home.url, [`${variable}_API_KEY`]: key });
  expect(await errorOf(ask({ model: `${name}/judge` }))).toMatchObject({
    code: 'BAD_REPLY',
    message: expect.stringContaining(`redirects the request to ${new URL(elsewhere.url).origin}`),
  });
  expect(elsewhere.seen).toEqual([]);
});

test('a download follows a redirect to another origin without its keys, and is streamed', async () => {
  const storage = await serve((_seen, _call, outgoing) => (outgoing.writeHead(206).write('GGUF'), hang));
  const hub = await serve(() => redirect(storage.url, 302));
  const download = downloadFetch(projectWith({}).project.settings);
  const headers = { authorization: key, 'api-key': key, range: 'bytes=4-' };
  expect((await download(hub.url, { headers, method: 'HEAD', redirect: 'manual' })).status).toBe(302);
  const stop = new AbortController();
  const reader = (await download(hub.url, { headers, signal: stop.signal })).body!.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('GGUF');
  expect(storage.seen[0].headers.range).toBe('bytes=4-');
  expect(JSON.stringify(storage.seen[0].headers)).not.toContain(key);
  stop.abort();
  await expect(reader.read()).rejects.toThrow(/abort/);
  await storage.seen[0].closed;
});

test('a test that mocks fetch for its bot does not mock the judge', async () => {
  const { ask } = await gatewayWith(() => completion());
  vi.stubGlobal('fetch', () => Response.json({}));
  onTestFinished(() => void vi.unstubAllGlobals());
  expect((await ask()).pass).toBe(true);
});

test('a redirect within the origin keeps the key', async () => {
  const { ask, seen } = await gatewayWith((_, call) => (call ? completion() : redirect('moved', 308)), {
    JUDGE_API_KEY: key,
  });
  expect((await ask()).pass).toBe(true);
  expect(seen[1].path).toMatch(/\/moved$/);
  expect(seen[1].headers.authorization).toBe(`Bearer ${key}`);
});

test('a redirect that would drop the body is an error that names the address to check', async () => {
  const { ask, seen } = await gatewayWith(() => redirect('/sign-in', 302));
  expect(await errorOf(ask())).toMatchObject({
    code: 'BAD_REPLY',
    message: expect.stringMatching(/redirect.*JUDGE_GATEWAY_BASE_URL/),
  });
  expect(seen).toHaveLength(1);
});

test('a compressed reply is read', async () => {
  const { ask } = await gatewayWith((_seen, _call, outgoing) => {
    outgoing.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' });
    outgoing.end(gzipSync(JSON.stringify(completion())));
    return hang;
  });
  expect((await ask()).pass).toBe(true);
});

test('a reply that breaks off is asked for again, even if what came is a whole verdict', async () => {
  const { ask, seen } = await gatewayWith((_seen, call, outgoing) => {
    if (call > 0) return completion();
    outgoing.writeHead(200, { 'content-type': 'application/json' });
    outgoing.write(JSON.stringify(completion()), () => outgoing.destroy());
    return hang;
  });
  expect((await ask()).pass).toBe(true);
  expect(seen).toHaveLength(2);
});
