import { once } from 'node:events';
import http from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import * as fc from 'fast-check';
import { Agent, getGlobalDispatcher, ProxyAgent, RetryAgent, setGlobalDispatcher } from 'undici';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { completion, errorOf, gatewayWith, projectWith, serve, serveOllama } from './servers.js';

const host = 'judge.corp.invalid';
const remote = (url: string) => url.replace('127.0.0.1', host);
const portOf = (url: string) => Number(new URL(url).port);

/** What goes through Node's global agent, which here connects to this machine whatever the name. */
let unproxied: string[];
beforeEach(() => {
  unproxied = [];
  const before = http.globalAgent;
  http.globalAgent = Object.assign(new http.Agent(), {
    createConnection: ({ host, port }: { host: string; port: number }) => {
      unproxied.push(host);
      return connect(port, '127.0.0.1');
    },
  });
  return () => void (http.globalAgent = before);
});

/** A proxy that leads to the test's own server alone, and turns away tunnels to port 443. */
async function proxyTo(target: string) {
  const seen: http.IncomingMessage[] = [];
  const to = { host: '127.0.0.1', port: portOf(target) };
  const server = http
    .createServer((incoming, outgoing) => {
      seen.push(incoming);
      const { method, headers, url } = incoming;
      const onward = { ...to, method, headers, path: new URL(url!).pathname, agent: false };
      incoming.pipe(
        http.request(onward, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers))),
      );
    })
    .on('connect', (incoming, socket) => {
      seen.push(incoming);
      socket.on('error', () => undefined);
      if (incoming.url!.endsWith(':443'))
        return void socket.end('HTTP/1.1 407 Sign in\r\ncontent-length: 0\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(to).on('error', () => undefined)).pipe(socket);
    })
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

async function remoteGateway(handle: () => unknown = completion) {
  const server = await serve(handle);
  const env = { JUDGE_GATEWAY_BASE_URL: remote(server.url), JUDGE_MODEL: 'judge' };
  return { server, env, proxy: await proxyTo(server.url) };
}

function useDispatcher(dispatcher: Parameters<typeof setGlobalDispatcher>[0]) {
  const before = getGlobalDispatcher();
  onTestFinished(() => setGlobalDispatcher(before));
  setGlobalDispatcher(dispatcher);
}

test.each(['HTTP_PROXY', 'http_proxy'])('%s is used, from .env too', async (variable) => {
  const { env, proxy } = await remoteGateway();
  const { ask } = projectWith(env, { '.env': `${variable}=${proxy.url.replace('http://', '')}` });
  expect((await ask()).pass).toBe(true);
  expect(proxy.seen).toHaveLength(1);
  expect(unproxied).toEqual([]);
});

test("Ollama's look-ups take the proxy too", async () => {
  const ollama = await serveOllama({ judge: {} });
  const proxy = await proxyTo(ollama.url);
  const { ask } = projectWith({ OLLAMA_HOST: remote(ollama.url) }, { '.env': `HTTP_PROXY=${proxy.url}` });
  expect((await ask({ model: 'local/judge' })).pass).toBe(true);
  expect(proxy.seen).toHaveLength(ollama.seen.length);
});

test.each(['anthropic', 'openai'])(
  'HTTPS_PROXY is asked for a tunnel to %s, and sees no key',
  async (name) => {
    const { proxy } = await remoteGateway();
    const { ask } = projectWith({
      [`${name.toUpperCase()}_BASE_URL`]: `https://${host}`,
      [`${name.toUpperCase()}_API_KEY`]: 'sk-private',
      HTTPS_PROXY: proxy.url.replace('//', '//me:hunter2@'),
    });
    const { code, message } = await errorOf(ask({ model: `${name}/judge` }));
    expect(code).toBe('UNREACHABLE');
    expect(message).toMatch(/407.*HTTPS_PROXY/);
    expect(message).not.toContain('hunter2');
    expect(proxy.seen[0].url).toBe(`${host}:443`);
    expect(proxy.seen[0].headers['proxy-authorization']).toBe(`Basic ${btoa('me:hunter2')}`);
    expect(JSON.stringify(proxy.seen[0].headers)).not.toContain('private');
  },
);

test('NO_PROXY exempts a host and its subdomains, and no host that merely ends alike', async () => {
  const { env, proxy, server } = await remoteGateway();
  const { ask } = projectWith({ ...env, HTTP_PROXY: proxy.url, JUDGE_CACHE: 'off' });
  const exempting = [
    '*',
    host,
    '.corp.invalid',
    '*.CORP.invalid',
    'invalid',
    `${host}:${portOf(server.url)}`,
  ];
  const others = ['', 'orp.invalid', `a.${host}`, 'judge', `${host}:1`, '.'];
  const lists = fc.array(fc.constantFrom(...exempting, ...others), { maxLength: 3 });
  await fc.assert(
    fc.property(lists, fc.constantFrom(',', ', ', ' '), async (entries, separator) => {
      vi.stubEnv('NO_PROXY', entries.join(separator));
      proxy.seen.length = 0;
      await ask();
      expect(proxy.seen).toHaveLength(entries.some((entry) => exempting.includes(entry)) ? 0 : 1);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a proxy that cannot be used is an error, and nothing goes round it', async () => {
  const { env, server } = await remoteGateway();
  const { message } = await errorOf(
    projectWith({ ...env, HTTP_PROXY: 'socks5://me:hunter2@127.0.0.1' }).ask(),
  );
  expect(message).toContain('HTTP_PROXY (from the process environment) must be an http://');
  expect(message).not.toContain('hunter2');
  expect(server.seen).toEqual([]);
});

test('this machine is never proxied', async () => {
  const { ask, url } = await gatewayWith(() => completion());
  const proxy = await proxyTo(url);
  vi.stubEnv('HTTP_PROXY', proxy.url);
  useDispatcher(new ProxyAgent(proxy.url));
  expect((await ask()).pass).toBe(true);
  expect([...proxy.seen, ...unproxied]).toEqual([]);
});

test("with no proxy set, a request takes Node's global agent, as the editor's proxy needs", async () => {
  const { env } = await remoteGateway();
  useDispatcher(new Agent());
  expect((await projectWith(env).ask()).pass).toBe(true);
  expect(unproxied).toEqual([host]);
});

test("undici's global proxy is used, wrapped too, and without its time limit", async () => {
  const { env, proxy, server } = await remoteGateway(() => delay(2000, completion()));
  useDispatcher(new RetryAgent(new ProxyAgent({ uri: proxy.url, headersTimeout: 1 })));
  expect((await projectWith(env).ask()).pass).toBe(true);
  expect(proxy.seen).toHaveLength(1);
  expect(server.seen).toHaveLength(1);
});

test('a proxy is found where undici 6 keeps it', async () => {
  const { env, proxy } = await remoteGateway();
  const slot = Symbol.for('undici.globalDispatcher.1');
  const before = Reflect.get(globalThis, slot);
  onTestFinished(() => void Reflect.set(globalThis, slot, before));
  Reflect.set(globalThis, slot, new ProxyAgent(proxy.url));
  expect((await projectWith(env).ask()).pass).toBe(true);
  expect(proxy.seen).toHaveLength(1);
});
