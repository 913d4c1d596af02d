import { setMaxListeners } from 'node:events';
import * as z from 'zod';
import type { Project } from '../project/project.js';
import { processProviders } from '../project/provider-registry.js';
import { JudgeError } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import {
  type JudgeProvider,
  type ModelFacts,
  modelFactsSchema,
  type Prompt,
  type ProviderReply,
} from '../records/provider.js';
import type { Backend } from './backend.js';
import { builtInRoute, type Route } from './built-in.js';
import { explainFailure } from './failure-message.js';
import { type Call, limitedCall, withinDeadline } from './limits/limited-call.js';
import { prepared } from './limits/preparation.js';
import { imageCountOf } from './prompt-parts.js';
import { scrubWhole } from './secrets.js';

/** A model that is ready to ask, with queueing, deadline and retries in place. It throws only `JudgeError`. */
export interface JudgeModel {
  /** With its prefix. */
  id: string;
  /** Absent when the backend has nothing to tell. Needs no key, loads no SDK, and fails fast. */
  describe?(signal?: AbortSignal): Promise<ModelFacts>;
  /** `ms` is the time in flight, without the wait in our own queue. */
  ask(prompt: Prompt, signal?: AbortSignal): Promise<ProviderReply & { ms: number }>;
}

const tokenCount = z.number().nonnegative().optional().catch(undefined);
const replySchema = z.object({
  text: z.string(),
  stop: z.enum(['end', 'length', 'refusal']),
  refusalReason: z.string().optional().catch(undefined),
  usage: z
    .object({ inputTokens: tokenCount, outputTokens: tokenCount, cachedInputTokens: tokenCount })
    .optional(),
  firstToken: z.array(z.object({ token: z.string(), probability: z.number().min(0).max(1) })).optional(),
});

/** Opens a model id without touching its server or needing its key, so that a replay works with neither. */
export async function openModel(project: Project, id: string): Promise<JudgeModel> {
  const registered = [(await project.policy()).providers, processProviders()]
    .flatMap((providers) =>
      providers
        .filter(({ prefix }) => id.startsWith(prefix))
        .sort((a, b) => b.prefix.length - a.prefix.length),
    )
    .at(0);
  return registered
    ? modelOver(project, id, registered.provider, id.slice(registered.prefix.length))
    : modelOn(project, id, await builtInRoute(project, id));
}

/** Puts the shared limits around a provider. Calls through one provider object share one queue. */
export function modelOver(
  project: Project,
  id: string,
  provider: JudgeProvider,
  name: string = id,
): JudgeModel {
  const backend: Backend = { provider, label: 'The provider', queue: provider, hasUnknownKey: true };
  return modelOn(project, id, { name, describes: provider.describe !== undefined, backend: () => backend });
}

function modelOn({ settings }: Project, id: string, { name, describes, backend }: Route): JudgeModel {
  if (name.trim() === '')
    throw new JudgeError('NO_MODEL', `"${id}" names no model. Add one after the prefix.`);

  let resolved: Backend | undefined;
  const guarded = async <T>(
    signal: AbortSignal | undefined,
    work: (call: Call) => Promise<T>,
  ): Promise<T> => {
    const call: Call = { settings, id, signal, backend: (resolved ??= backend()) };
    // One signal may cancel a thousand queued calls, which Node would report as a leak.
    if (signal) setMaxListeners(0, signal);
    try {
      signal?.throwIfAborted();
      return await work(call);
    } catch (thrown) {
      if (signal?.aborted) throw new JudgeError('CANCELLED', `The call to ${id} was cancelled.`);
      throw explainFailure(thrown, call);
    }
  };
  return {
    id,
    ...(describes && { describe: (signal) => guarded(signal, (call) => factsOf(call, name)) }),
    ask: (prompt, signal) => guarded(signal, (call) => replyTo(call, name, prompt)),
  };
}

async function factsOf(call: Call, model: string): Promise<ModelFacts> {
  if (call.backend.facts) return call.backend.facts();
  const facts = await withinDeadline(call, async (signal) => call.backend.provider.describe?.(model, signal));
  return checked(modelFactsSchema, facts ?? {}, `describe() for ${call.id}`);
}

async function replyTo(call: Call, model: string, prompt: Prompt): Promise<ProviderReply & { ms: number }> {
  const { provider, key } = call.backend;
  if (imageCountOf(prompt) > 0 && (await factsOf(call, model)).vision === false) {
    throw new JudgeError(
      'NO_VISION',
      `${call.id} cannot see images. Name a vision model in this assertion's "model" option, or in JUDGE_MODEL.`,
    );
  }
  if (provider.prepare) await prepared(provider, model, call.signal);
  const { value, ms } = await limitedCall(call, prompt.system, (signal) =>
    provider.complete({ ...prompt, model, signal }),
  );
  const reply = checked(replySchema, value, `complete() for ${call.id}`);
  if (reply.refusalReason) reply.refusalReason = scrubWhole(reply.refusalReason, key?.value);
  return { ...reply, text: scrubWhole(reply.text, key?.value), ms };
}

function checked<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new JudgeError(
    'BAD_REPLY',
    `The provider's ${source} returned the wrong shape (${describeIssues(parsed.error)}).`,
  );
}
