import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { Agent, fetch, RetryAgent } from 'undici';
import type { Settings } from '../../project/settings.js';
import { withProgress } from './progress.js';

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
  // The agent resumes a dropped transfer by byte range, and fetch keeps the token from other origins.
  const dispatcher = new RetryAgent(new Agent({ headersTimeout: 300_000, bodyTimeout: 60_000 }), {
    maxRetries: 3,
    minTimeout: 200,
  });
  const request = {
    dispatcher,
    signal,
    headers: { 'accept-encoding': 'identity', ...(token && { authorization: `Bearer ${token}` }) },
  };
  try {
    // The hub states a large file's SHA-256 on its redirect to the storage server.
    const { headers } = await fetch(url, { ...request, method: 'HEAD', redirect: 'manual' });
    const expected = sha256 ?? /\b[\da-f]{64}\b/.exec(headers.get('x-linked-etag') ?? '')?.[0];
    const response = await fetch(url, request);
    if (!response.ok || !response.body) throw new Error(refusal(response.status, file, token !== undefined));

    const size = Number(response.headers.get('content-length'));
    const hash = createHash('sha256');
    await pipeline(
      file.endsWith('.json')
        ? response.body
        : withProgress(`Downloading ${repository}/${file}`, size)(response.body),
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          hash.update(chunk);
          yield chunk;
        }
      },
      createWriteStream(target, { flush: true }),
      { signal },
    );
    if (expected && hash.digest('hex') !== expected)
      throw new Error(`${file} arrived with the wrong SHA-256`);
  } finally {
    await dispatcher.destroy();
  }
}

function refusal(status: number, file: string, hasToken: boolean): string {
  const answer = `the hub answered ${status} for ${file}`;
  if (status === 404) return `${answer}, so check the spelling`;
  if (status !== 401 && status !== 403) return answer;
  return `${answer} (a gated or private model needs ${hasToken ? 'an HF_TOKEN that may read it' : 'HF_TOKEN'})`;
}
