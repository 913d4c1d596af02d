import type { Settings } from '../../project/settings.js';
import type { ProviderReply, ProviderRequest } from '../../records/provider.js';
import type { Backend } from '../backend.js';
import { type Endpoint, endpointOf } from '../endpoint.js';
import { withoutRefused } from '../optional-parameters.js';
import { readChatReply } from './chat-reply.js';
import { chatRequestOf, dialects, type OpenAiCompatibleName, refusals } from './chat-request.js';
import { assertReadWhole } from './read-whole.js';
import { withThinkingRoom } from './thinking-room.js';

let loading: Promise<typeof import('./openai-client.js')> | undefined;

export function openAiBackend(settings: Settings, name: OpenAiCompatibleName, model: string): Backend {
  const endpoint = endpointOf(settings, name, model, /\/chat\/completions$/);
  return {
    ...endpoint,
    provider: { complete: (request) => complete(settings, name, endpoint, request) },
  };
}

async function complete(
  settings: Settings,
  name: OpenAiCompatibleName,
  endpoint: Endpoint,
  request: ProviderRequest,
): Promise<ProviderReply> {
  const { openAiClient } = await (loading ??= import('./openai-client.js'));
  const client = openAiClient(settings, name, endpoint);
  const model = `${endpoint.baseUrl} ${request.model}`;
  return withThinkingRoom(model, request, dialects[name].thinkingRoom, async (room) => {
    const roomy = { ...request, maxTokens: request.maxTokens + room };
    const reply = await withoutRefused(model, refusals, async (wanted) => {
      const body = chatRequestOf(name, roomy, wanted);
      return readChatReply(
        await client.chat.completions.create(body, { signal: request.signal }),
        request,
        endpoint,
      );
    });
    await assertReadWhole(reply, request, endpoint, settings);
    return reply;
  });
}
