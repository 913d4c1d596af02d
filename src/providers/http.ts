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

/** The deadline and the retries are kept above the SDKs. A test environment such as jsdom looks like a browser. */
export const sdkOptions = {
  maxRetries: 0,
  timeout: 2 ** 31 - 1,
  logLevel: 'off',
  dangerouslyAllowBrowser: true,
} as const;
