import { hash } from 'node:crypto';
import type { Settings } from '../../project/settings.js';
import type { ModelFacts, ProviderReply, ProviderRequest } from '../../records/provider.js';
import type { Backend } from '../backend.js';
import { type Endpoint, endpointOf } from '../endpoint.js';
import { fetchWhole } from '../http.js';
import { withoutRefused } from '../optional-parameters.js';
import { type ChatReply, readChatReply } from './chat-reply.js';
import { chatRequestOf, dialects, type OpenAiCompatibleName, refusals } from './chat-request.js';
import type { Client } from './openai-client.js';
import { assertReadWhole } from './read-whole.js';

/** The room given to a model once it has been seen to spend its whole cap on thinking. */
const longThinkingRoom = 24_000;
const longThinkers = new Set<string>();

let loading: Promise<typeof import('./openai-client.js')> | undefined;
const clients = new Map<string, Client>();

export function openAiBackend(settings: Settings, name: OpenAiCompatibleName, model: string): Backend {
  const endpoint = endpointOf(settings, name, model, /\/chat\/completions$/);
  return {
    ...endpoint,
    facts: () => gatewayFacts(endpoint),
    provider: { complete: (request) => complete(settings, name, endpoint, request) },
  };
}

/** One name can mean other weights on another gateway, so its address stands for the build. */
function gatewayFacts({ baseUrl }: Endpoint): ModelFacts {
  return { build: hash('sha256', baseUrl).slice(0, 16) };
}

async function complete(
  settings: Settings,
  name: OpenAiCompatibleName,
  endpoint: Endpoint,
  request: ProviderRequest,
): Promise<ProviderReply> {
  const client = await clientFor(settings, name, endpoint);
  const model = `${endpoint.baseUrl} ${request.model}`;
  const send = async (room: number): Promise<ChatReply> => {
    const roomy = { ...request, maxTokens: request.maxTokens + room };
    const reply = await withoutRefused(model, refusals, async (wanted) => {
      const body = chatRequestOf(name, roomy, wanted);
      return readChatReply(
        await client.chat.completions.create(body, { signal: request.signal }),
        request,
        endpoint,
      );
    });
    await assertReadWhole(reply, request, endpoint);
    return reply;
  };
  if (request.firstTokenProbabilities) return send(0);
  if (!longThinkers.has(model)) {
    const reply = await send(dialects[name].thinkingRoom);
    if (reply.stop !== 'length' || !reply.showsThinking) return reply;
    longThinkers.add(model);
  }
  return send(longThinkingRoom);
}

async function clientFor(
  settings: Settings,
  name: OpenAiCompatibleName,
  endpoint: Endpoint,
): Promise<Client> {
  const isOpenAi = name === 'openai';
  const options = {
    baseURL: endpoint.baseUrl,
    defaultQuery: endpoint.query,
    apiKey: endpoint.key?.value,
    ...(isOpenAi && {
      organization: settings('OPENAI_ORG_ID')?.value,
      project: settings('OPENAI_PROJECT_ID')?.value,
    }),
  };
  const identity = JSON.stringify([name, options]);
  let client = clients.get(identity);
  if (!client) {
    const sdk = await (loading ??= import('./openai-client.js'));
    clients.set(identity, (client = new sdk.Client({ ...options, fetch: fetchWhole }, isOpenAi)));
  }
  return client;
}
