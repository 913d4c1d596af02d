import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Settings } from '../../project/settings.js';
import { downloadFetch } from '../transport/fetch.js';
import { withProgress } from './progress.js';

/** The hub was reached, and will not give this file. */
export class HubRefusal extends Error {}

export interface HubDownload {
  repository: string;
  file: string;
  target: string;
  /** Stronger than the checksum that the hub states. */
  sha256?: string;
  signal: AbortSignal;
}

/** Downloads one file of a repository's main branch, and checks its SHA-256 where one is known. */
export async function downloadFromHub(
  settings: Settings,
  { repository, file, target, sha256, signal }: HubDownload,
): Promise<void> {
  const endpoint = (settings('HF_ENDPOINT')?.value ?? 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${endpoint}/${repository}/resolve/main/${file}`;
  const token = settings('HF_TOKEN')?.value;
  if (token && /[^!-~]/.test(token)) throw new Error('HF_TOKEN holds a character that no token has');
  const fetch = downloadFetch(settings);
  // It keeps the token from the storage server that the hub redirects to.
  const headers = { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) };

  // A large file's SHA-256 is stated on that redirect.
  const redirect = await fetch(url, { signal, headers, method: 'HEAD', redirect: 'manual' });
  const expected = sha256 ?? /\b[\da-f]{64}\b/.exec(redirect.headers.get('x-linked-etag') ?? '')?.[0];
  const response = await fetch(url, { signal, headers });
  if (!response.ok) throw failureOf(response.status, file, token !== undefined);

  const version = response.headers.get('etag');
  const body = resumedBody(response, (from) =>
    fetch(url, {
      signal,
      headers: { ...headers, range: `bytes=${from}-`, ...(version && { 'if-range': version }) },
    }),
  );
  const progress = withProgress(
    `Downloading ${repository}/${file}`,
    Number(response.headers.get('content-length')),
  );
  const hash = createHash('sha256');
  await pipeline(
    /\.(json|jinja)$/.test(file) ? body : progress(body),
    async function* (chunks: AsyncIterable<Uint8Array>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        yield chunk;
      }
    },
    createWriteStream(target, { flush: true }),
    { signal },
  );
  if (expected && hash.digest('hex') !== expected) throw new Error(`${file} arrived with the wrong SHA-256`);
}

/**
 * Asks for the rest whenever a connection drops after making progress. undici's RetryAgent hangs under fetch,
 * and ipull sends no If-Range, so it could join the halves of two versions.
 */
async function* resumedBody(
  first: Response,
  fetchFrom: (offset: number) => Promise<Response>,
): AsyncGenerator<Uint8Array> {
  let response = first;
  let received = 0;
  for (;;) {
    const before = received;
    try {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        received += chunk.length;
        yield chunk;
      }
      return;
    } catch (dropped) {
      if (received === before) throw dropped;
      response = await fetchFrom(received);
      if (!response.headers.get('content-range')?.startsWith(`bytes ${received}-`)) throw dropped;
    }
  }
}

function failureOf(status: number, file: string, hasToken: boolean): Error {
  const answer = `the hub answered ${status} for ${file}`;
  if (status === 404) return new HubRefusal(`${answer}, so check the spelling`);
  if (status !== 401 && status !== 403) return new Error(answer);
  return new HubRefusal(
    `${answer} (a gated or private model needs ${hasToken ? 'an HF_TOKEN that may read it' : 'HF_TOKEN'})`,
  );
}
