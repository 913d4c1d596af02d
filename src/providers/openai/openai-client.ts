import OpenAI from 'openai';
import type { Settings } from '../../project/settings.js';
import type { Endpoint } from '../endpoint.js';
import { sdkOptions } from '../http.js';
import { apiFetch } from '../transport/fetch.js';
import { tryParseJson } from '../try-parse-json.js';
import type { OpenAiCompatibleName } from './chat-request.js';
import { keyHeader } from './key-header.js';

export function openAiClient(settings: Settings, name: OpenAiCompatibleName, endpoint: Endpoint): OpenAI {
  // The SDK adds OPENAI_CUSTOM_HEADERS and more from the environment, so another host gets none of its headers.
  const ownHeaders = name !== 'openai' && {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'judge-lens',
    ...keyHeader(settings, name, endpoint.key?.value),
  };
  const send = apiFetch(settings);
  return new OpenAI({
    ...sdkOptions,
    baseURL: endpoint.baseUrl,
    defaultQuery: endpoint.query,
    // The SDK insists on a key, even for a gateway that takes none.
    apiKey: endpoint.key?.value ?? 'none',
    adminAPIKey: null,
    organization: settings('OPENAI_ORG_ID')?.value ?? null,
    project: settings('OPENAI_PROJECT_ID')?.value ?? null,
    fetch: async (url, init) =>
      withWholeError(await send(url, { ...init, headers: ownHeaders || init?.headers })),
  });
}

/** The SDK keeps only a body's `error` key, which Gemini's and FastAPI's errors do not have. */
async function withWholeError(response: Response): Promise<Response> {
  if (response.ok) return response;
  const { status, headers } = response;
  const text = await response.text();
  return new Response(JSON.stringify({ error: tryParseJson(text) ?? text }), { status, headers });
}
