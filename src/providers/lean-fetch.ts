import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { brotliDecompressSync, unzipSync } from 'node:zlib';

interface Outgoing {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal | null;
}

const mostRedirects = 5;
const connectDeadlineMs = 10_000;
/** Any other header could hold a key, and `fetch` would hold back only `Authorization`. */
const harmlessHeaders = /^(accept|content-type|user-agent|[a-z]+-version)$/;
const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** Other hosts go through Node's global agents, where the editor and `NODE_USE_ENV_PROXY` put their proxy. */
const directAgent = new http.Agent({ keepAlive: true, timeout: 5000 });

const decoders: Partial<Record<string, (bytes: Buffer) => Buffer>> = {
  gzip: unzipSync,
  deflate: unzipSync,
  br: brotliDecompressSync,
};
const utf8 = new TextDecoder();

/**
 * As much of `fetch` as a JSON API needs: text out, and a reply that is read with `text()` or `json()`.
 * Node's own spends more CPU on web streams than a whole judgement takes, and gives up after five minutes.
 * A bundled `undici.request` would go round Node's global agents, and so round the editor's proxy.
 */
export async function leanFetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
  const { method = 'GET', signal } = init;
  const headers = Object.fromEntries(
    init.headers instanceof Headers ? init.headers : new Headers(init.headers),
  );
  let outgoing: Outgoing = { url: new URL(address), method, headers, body: init.body as string, signal };
  try {
    for (let redirects = 0; redirects <= mostRedirects; redirects++) {
      const response = await (needsOwnFetch(outgoing.url) ? sendByFetch(outgoing) : send(outgoing));
      const next = redirected(outgoing, response);
      if (!next) return response;
      outgoing = next;
    }
    throw new Error('too many redirects');
  } catch (cause) {
    signal?.throwIfAborted();
    throw new TypeError('fetch failed', { cause });
  }
}

function redirected(outgoing: Outgoing, { status, headers }: Response): Outgoing | undefined {
  if (![301, 302, 303, 307, 308].includes(status)) return undefined;
  const location = headers.get('location');
  // The first three turn a POST into a GET, which no judge answers.
  if (location === null || (status < 307 && outgoing.method !== 'GET')) return undefined;
  const url = new URL(location, outgoing.url);
  if (url.origin === outgoing.url.origin) return { ...outgoing, url };
  const kept = Object.entries(outgoing.headers).filter(([name]) => harmlessHeaders.test(name));
  return { ...outgoing, url, headers: Object.fromEntries(kept) };
}

/** A proxy that the process has set with undici's `setGlobalDispatcher` serves `fetch` alone. */
function needsOwnFetch({ hostname }: URL): boolean {
  const dispatcher = (globalThis as Record<symbol, object>)[Symbol.for('undici.globalDispatcher.1')];
  return /Proxy/.test(dispatcher?.constructor.name ?? '') && !loopback.test(hostname);
}

function sendByFetch({ url, ...init }: Outgoing): Promise<Response> {
  return fetch(url, { ...init, redirect: 'manual' });
}

async function send({ url, method, headers, body, signal }: Outgoing): Promise<Response> {
  signal?.throwIfAborted();
  const isPlain = url.protocol === 'http:';
  const request = (isPlain ? http : https).request(url.href, {
    method,
    headers: { ...headers, 'accept-encoding': 'gzip' },
    agent: isPlain && loopback.test(url.hostname) ? directAgent : undefined,
    timeout: connectDeadlineMs,
  });
  const abort = (): void => void request.destroy(new Error('aborted'));
  signal?.addEventListener('abort', abort);
  request.on('timeout', () => {
    if (request.socket?.connecting) request.destroy(new Error('connect timed out'));
  });
  const chunks: Buffer[] = [];
  try {
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      request.on('error', reject).on('response', (reply) => {
        reply.on('data', (chunk: Buffer) => chunks.push(chunk));
        reply.on('error', reject).on('end', () => resolve(reply));
      });
      request.end(body);
    });
    return responseOf(incoming, Buffer.concat(chunks));
  } finally {
    signal?.removeEventListener('abort', abort);
  }
}

function responseOf({ statusCode, headers }: IncomingMessage, bytes: Buffer): Response {
  const decode = bytes.length > 0 ? decoders[headers['content-encoding']?.toLowerCase() ?? ''] : undefined;
  const text = utf8.decode(decode?.(bytes) ?? bytes);
  const bodiless = new Response(null, { status: statusCode, headers: headers as Record<string, string> });
  return Object.assign(bodiless, {
    text: () => Promise.resolve(text),
    json: () => Promise.resolve(text).then((json): unknown => JSON.parse(json)),
  });
}
