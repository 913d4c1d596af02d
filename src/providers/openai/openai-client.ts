import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { sdkTimeoutMs, ServerFailure } from '../http.js';

type BuiltRequest = Awaited<ReturnType<OpenAI['buildRequest']>>;

/** The SDK's client for chat completions alone, with nothing taken from the environment unasked and no error text lost. */
export class Client extends OpenAI {
  #firstRequest?: Promise<BuiltRequest>;

  constructor(
    { apiKey, ...options }: Omit<ClientOptions, 'apiKey'> & { apiKey?: string },
    isOpenAi: boolean,
  ) {
    super({
      organization: null,
      project: null,
      ...options,
      // The SDK insists on a key. The header that would carry this one is removed below.
      apiKey: apiKey ?? 'none',
      adminAPIKey: null,
      maxRetries: 0,
      timeout: sdkTimeoutMs,
      logLevel: 'off',
      // A test environment such as jsdom looks like a browser.
      dangerouslyAllowBrowser: true,
    });
    // This also drops OPENAI_CUSTOM_HEADERS, which the SDK would send to any host.
    if (!isOpenAi) this._options.defaultHeaders = apiKey ? {} : { Authorization: null };
  }

  /** One call differs from the next only in body and signal, and the SDK is slow to merge its headers. */
  override async buildRequest(options: Parameters<OpenAI['buildRequest']>[0]): Promise<BuiltRequest> {
    const first = await (this.#firstRequest ??= super.buildRequest({ ...options, body: {}, signal: null }));
    return { ...first, req: { ...first.req, body: JSON.stringify(options.body), signal: options.signal } };
  }

  /** The SDK keeps only a body's `error` key, which Gemini's and FastAPI's errors do not have. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new ServerFailure(body ?? text ?? '', status, headers) as unknown as APIError;
  }
}
