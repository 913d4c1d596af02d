import { timeoutMsOf } from '../project/run-settings.js';
import type { Settings } from '../project/settings.js';

/** A server's own account of a failure. It has no status when it came inside an HTTP 200 that named none. */
export class ServerFailure extends Error {
  constructor(
    /** The body, parsed where it is JSON. */
    readonly error: unknown,
    readonly status?: number,
    readonly headers?: Headers,
  ) {
    super(typeof error === 'string' ? error : JSON.stringify(error));
  }
}

/** Throws the error that a body holds despite its HTTP 200. */
export function assertNoErrorIn(body: unknown): void {
  const { error } = (body ?? {}) as { error?: { code?: unknown } | null };
  if (!error) return;
  const code = Number(error.code);
  throw new ServerFailure(error, code >= 400 && code < 600 ? code : undefined);
}

/** Gives back a successful response, and throws any other with its status, headers and body. */
export async function successful(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw new ServerFailure(await response.text(), response.status, response.headers);
}

/** The SDKs' own timeouts are set out of reach, since the deadline is kept above them. */
export const sdkTimeoutMs = 2 ** 31 - 1;

const nodeFetchPatienceMs = 300_000;

/**
 * A fetch that waits as long as `JUDGE_TIMEOUT_MS` allows. Node's own gives up after five minutes without
 * headers, but is preferred below that because it carries the proxy settings of the process or the editor.
 */
export function fetchFor(settings: Settings): typeof fetch {
  return timeoutMsOf(settings) < nodeFetchPatienceMs ? fetchNormally : fetchPatiently;
}

const fetchNormally: typeof fetch = (input, init) => fetch(input, init);

const fetchPatiently: typeof fetch = async (input, init) =>
  (await import('./patient-fetch.js')).patientFetch(input, init);
