import { processSettings, type Settings } from '../../project/settings.js';
import { JudgeError } from '../../records/errors.js';
import type { ProviderRequest } from '../../records/provider.js';
import type { Endpoint } from '../endpoint.js';
import { describeOllamaModel, loadedContextOf } from '../ollama/ollama-api.js';
import { imageCountOf, likelyTokensOf, wholeTextOf } from '../prompt-parts.js';
import type { ChatReply } from './chat-reply.js';

/** No context is smaller, so a lower count is a placeholder and not the mark of a cut. */
const smallestContext = 1024;
const ollamaDefaultContext = 4096;

/** Refuses a reply from a server that silently dropped part of the prompt. */
export async function assertReadWhole(
  reply: ChatReply,
  request: ProviderRequest,
  endpoint: Endpoint,
  settings: Settings = processSettings,
): Promise<void> {
  const { inputTokens = 0, outputTokens = 0, cachedInputTokens = 0 } = reply.usage ?? {};
  if (reply.fromOllama) await assertOllamaReadWhole(inputTokens + outputTokens, request, endpoint, settings);
  if (inputTokens < smallestContext) return;
  const fewest = fewestTokensOf(wholeTextOf(request));
  // Some gateways leave cached tokens out of the input count.
  if (inputTokens + cachedInputTokens >= fewest) return;
  throw new JudgeError(
    'CONTEXT_EXCEEDED',
    `${endpoint.label} read ${inputTokens} tokens of a prompt that has at least ${fewest}, so ${request.model} did not see all of the material. Raise the server's context size, or shorten the material.`,
  );
}

/** A word is at least one token. The quarter off is for tokenizers that join some words. */
function fewestTokensOf(text: string): number {
  const word = /[\p{L}\p{N}]{1,12}/gu;
  let words = 0;
  while (word.test(text)) words++;
  return Math.floor(words * 0.75);
}

/** Ollama's /v1 drops text and images without a sign, so its native API is asked what the model can take. */
async function assertOllamaReadWhole(
  used: number,
  request: ProviderRequest,
  endpoint: Endpoint,
  settings: Settings,
): Promise<void> {
  const { model } = request;
  const server = { host: endpoint.baseUrl.replace(/\/v1$/, ''), settings };
  if (imageCountOf(request) > 0) {
    const facts = await describeOllamaModel(server, model).catch(() => undefined);
    if (!facts?.vision) {
      throw new JudgeError(
        'NO_VISION',
        `${endpoint.label} is Ollama, which does not report that ${model} can see images. Use a vision model, as local/<name>.`,
      );
    }
  }
  const context = (await loadedContextOf(server, model)) ?? ollamaDefaultContext;
  if (Math.max(used, likelyTokensOf(request)) < context) return;
  throw new JudgeError(
    'CONTEXT_EXCEEDED',
    `${endpoint.label} is Ollama, whose /v1 API silently cuts a prompt to its context size of ${context} tokens, and this one may not fit. Use local/${model}, which sizes the context to the material.`,
  );
}
