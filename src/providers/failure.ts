import { type JudgeErrorCode, messageOf } from '../records/errors.js';
import { ServerFailure } from './http.js';
import { tryParseJson } from './try-parse-json.js';

/** How a failure may pass: `busy` when the server asks for less, `down` when nothing listens. */
export type Transience = 'rateLimit' | 'busy' | 'glitch' | 'down';

/** What a provider threw, read the same way whichever SDK threw it. */
export interface Failure {
  code: JudgeErrorCode;
  status?: number;
  /** The server's or the system's own words, which may still hold a key. */
  detail: string;
  transience?: Transience;
  retryAfterMs?: number;
}

interface Thrown {
  status?: unknown;
  statusCode?: unknown;
  headers?: unknown;
  responseHeaders?: unknown;
  error?: unknown;
  code?: unknown;
  name?: unknown;
  cause?: unknown;
}

/** Servers agree on no codes for these, so they are told by their words. The first match wins. */
const wordings: [JudgeErrorCode, RegExp][] = [
  [
    'QUOTA',
    /insufficient_quota|credit balance|spend(ing)?[ _]limit|^(?!.*retry).*exceeded your current quota/is,
  ],
  ['REFUSED', /content_filter|content management policy|moderation/i],
  ['AUTH', /api key not valid|invalid_api_key/i],
  [
    'NO_VISION',
    /(not|n't) support\w* (image|vision|multimodal)|support image input|image\w{0,12}( input)? (is|are) (not|only) supported|not a multimodal/i,
  ],
  ['CONTEXT_EXCEEDED', /context[ _](length|size|window)|prompt is too long/i],
  ['TRUNCATED', /output limit was reached/i],
  ['REQUEST_REJECTED', /request too large|handle the requested parameters/i],
];

const codesByStatus: Record<number, JudgeErrorCode> = {
  401: 'AUTH',
  402: 'QUOTA',
  403: 'AUTH',
  404: 'MODEL_NOT_FOUND',
  407: 'UNREACHABLE',
  408: 'SERVER_ERROR',
  409: 'SERVER_ERROR',
  410: 'MODEL_NOT_FOUND',
  429: 'RATE_LIMITED',
};

/** The HTTP status of a thrown error, and everything that the server said with it. */
export function serverAccountOf(thrown: unknown): { status?: number; said: string } {
  const { status, statusCode, error } = (thrown ?? {}) as Thrown;
  const number = status ?? statusCode;
  return {
    status: typeof number === 'number' && number >= 400 ? number : undefined,
    said: `${messageOf(thrown)} ${JSON.stringify(error) ?? ''}`,
  };
}

export function readFailure(thrown: unknown): Failure {
  const { status, said } = serverAccountOf(thrown);
  if (isRedirect(thrown)) return readRedirect(thrown as Thrown);
  if (status === undefined && !(thrown instanceof ServerFailure)) return readLocalFailure(thrown);
  const { error, headers, responseHeaders } = thrown as Thrown;
  const detail = sentenceIn(error) ?? messageOf(thrown);
  const worded = status === 401 ? undefined : wordings.find(([, words]) => words.test(said))?.[0];
  if (worded || status === undefined) return { code: worded ?? 'SERVER_ERROR', status, detail };
  const code = codesByStatus[status] ?? (status >= 500 ? 'SERVER_ERROR' : 'REQUEST_REJECTED');
  const header = headerReader(headers ?? responseHeaders);
  if ((code !== 'RATE_LIMITED' && code !== 'SERVER_ERROR') || header('x-should-retry') === 'false') {
    return { code, status, detail };
  }
  const transience = status === 429 ? 'rateLimit' : status === 503 || status === 529 ? 'busy' : 'glitch';
  return { code, status, detail, transience, retryAfterMs: retryAfterMsOf(header) };
}

function isRedirect(thrown: unknown): boolean {
  const { status } = (thrown ?? {}) as Thrown;
  return typeof status === 'number' && status >= 300 && status < 400;
}

/** Only the origin is shown, since the rest of an address can hold a key. */
function readRedirect({ headers }: Thrown): Failure {
  const location = headerReader(headers)('location') ?? '';
  const where = URL.canParse(location) ? ` to ${new URL(location).origin}` : '';
  return { code: 'BAD_REPLY', detail: `it redirects the request${where}` };
}

function readLocalFailure(thrown: unknown): Failure {
  const chain: Thrown[] = [];
  for (let link = thrown as Thrown | undefined; link && !chain.includes(link); link = link.cause as Thrown) {
    chain.push(link);
  }
  const innermost = chain.at(-1);
  const systemCode = typeof innermost?.code === 'string' ? innermost.code : '';
  const detail = messageOf(innermost ?? thrown) || systemCode;
  if (innermost?.name === 'SyntaxError') return { code: 'BAD_REPLY', detail: 'its reply is not JSON' };
  if (/^(ECONNREFUSED|ENOTFOUND|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL/.test(systemCode)) {
    return { code: 'UNREACHABLE', detail, transience: 'down' };
  }
  const broken = /^(fetch failed|terminated|Connection error\.|Request timed out\.)$/;
  if (
    /^(ECONNRESET|EPIPE|ETIMEDOUT)$/.test(systemCode) ||
    chain.some((link) => broken.test(messageOf(link)))
  ) {
    return { code: 'UNREACHABLE', detail, transience: 'glitch' };
  }
  return { code: 'UNEXPECTED', detail: messageOf(thrown) };
}

/** Finds the sentence in `{ error: { message } }`, `[{ error }]`, `{ detail }` and their like. */
function sentenceIn(body: unknown): string | undefined {
  if (typeof body === 'string') return sentenceIn(tryParseJson(body)) ?? body;
  if (typeof body !== 'object' || body === null) return undefined;
  if (Array.isArray(body)) return sentenceIn(body[0]);
  const { error, message, detail } = body as Record<string, unknown>;
  return sentenceIn(message) ?? sentenceIn(error) ?? sentenceIn(detail);
}

type HeaderReader = (name: string) => string | undefined;

function headerReader(headers: unknown): HeaderReader {
  const entries: [string, unknown][] =
    typeof (headers as Headers | undefined)?.entries === 'function'
      ? [...(headers as Headers).entries()]
      : Object.entries(headers ?? {});
  const values = new Map(entries.map(([name, value]) => [name.toLowerCase(), String(value)]));
  return (name) => values.get(name);
}

function retryAfterMsOf(header: HeaderReader): number | undefined {
  const after = header('retry-after');
  return [Number(header('retry-after-ms')), Number(after) * 1000, Date.parse(after ?? '') - Date.now()].find(
    (ms) => ms >= 0,
  );
}
