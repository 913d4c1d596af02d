import OpenAI, { type APIError, type ClientOptions } from 'openai';
import { sdkTimeoutMs, ServerFailure } from '../http.js';

/** The SDK's client, with nothing taken from the environment unasked and no error text lost. */
export class Client extends OpenAI {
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
