import type { Settings } from '../../project/settings.js';
import { JudgeError } from '../../records/errors.js';
import type { ProviderReply, ProviderRequest } from '../../records/provider.js';
import type { Backend } from '../backend.js';
import { readFailure } from '../failure.js';
import { likelyTokensOf, wholeTextOf } from '../prompt-parts.js';
import { describeOllamaModel, loadedContextOf, type OllamaServer, ollamaVersionOf } from './ollama-api.js';
import { ollamaHostOf } from './ollama-host.js';
import { askOllama, type OllamaTarget, thinkingFor } from './ollama-request.js';

/** Any change of size reloads the model, so sizes come from a short ladder that starts above most prompts. */
const smallestContext = 8192;
/** For a model that does not state its own. */
const assumedLongestContext = 131_072;
const thinkingRoom = 4096;
const firstVersionThatRefusesOverflow = '0.12.6';

export function ollamaBackend(settings: Settings, name: string): Backend {
  const host = ollamaHostOf(settings);
  const server = { host, settings };
  return {
    label: `Ollama at ${host}`,
    queue: `ollama ${host}`,
    swapsModels: true,
    advice: {
      UNREACHABLE: 'Start it with "ollama serve", or set JUDGE_OLLAMA_BASE_URL to where it runs.',
      MODEL_NOT_FOUND: `Run: ollama pull ${name}`,
    },
    provider: {
      // Ollama serves one request at a time by default, and the others would wait there against their deadline.
      concurrency: 1,
      describe: (model) => describeOllamaModel(server, model),
      complete: async (request) =>
        complete({ ...server, model: await describeOllamaModel(server, request.model) }, request),
    },
  };
}

async function complete(target: OllamaTarget, asked: ProviderRequest): Promise<ProviderReply> {
  const { model } = target;
  const needsRoom = thinkingFor(model, asked) && !asked.firstTokenProbabilities;
  const room = needsRoom && asked.tuning?.maxOutputTokens === undefined ? thinkingRoom : 0;
  const request = { ...asked, maxTokens: asked.maxTokens + room };
  const longest = model.longestContext ?? assumedLongestContext;
  const stepFor = (tokens: number): number =>
    Math.min(longest, Math.max(smallestContext, 2 ** Math.ceil(Math.log2(tokens))));
  const needed = Math.min(longest, likelyTokensOf(request) + request.maxTokens);
  // The server, not this process, knows the size in force, so test workers do not reload the model in turns.
  const loaded = (await loadedContextOf(target, model.name)) ?? 0;

  for (let size = loaded >= needed ? loaded : stepFor(needed); ; size = stepFor(size + 1)) {
    if (Buffer.byteLength(wholeTextOf(request)) > size) await assertRefusesOverflow(target);
    const reply = await replyIfItFits(target, request, size);
    if (reply) return reply;
    if (size >= longest) {
      throw new JudgeError(
        'CONTEXT_EXCEEDED',
        `The material does not fit in the context size of local/${model.name}, which is ${longest} tokens. Shorten it, or use a judge with a larger context.`,
      );
    }
  }
}

async function replyIfItFits(
  target: OllamaTarget,
  request: ProviderRequest,
  size: number,
): Promise<ProviderReply | undefined> {
  try {
    const reply = await askOllama(target, request, size);
    const { inputTokens = 0, outputTokens = 0 } = reply.usage ?? {};
    const stoppedAtEdge =
      reply.stop === 'length' && outputTokens < request.maxTokens && inputTokens + outputTokens >= size - 1;
    return inputTokens >= size || stoppedAtEdge ? undefined : reply;
  } catch (thrown) {
    if (readFailure(thrown).code === 'CONTEXT_EXCEEDED') return undefined;
    throw thrown;
  }
}

async function assertRefusesOverflow(server: OllamaServer): Promise<void> {
  // A build from source calls itself 0.0.0, and a proxy may not pass the question on.
  const version = await ollamaVersionOf(server).catch(() => '0.0.0');
  if (
    version === '0.0.0' ||
    version.localeCompare(firstVersionThatRefusesOverflow, 'en', { numeric: true }) >= 0
  )
    return;
  throw new JudgeError(
    'CONTEXT_EXCEEDED',
    `Ollama ${version} at ${server.host} cuts long prompts silently, and this one is long. Update it to ${firstVersionThatRefusesOverflow} or later.`,
  );
}
