import { setMaxListeners } from 'node:events';
import * as z from 'zod';
import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import { describeIssues } from '../records/issues.js';
import {
  type ModelFacts,
  modelFactsSchema,
  type Prompt,
  type ProviderReply,
  type Tuning,
} from '../records/provider.js';
import type { Backend, Route } from './backend.js';
import { explainFailure } from './failure-message.js';
import { defineJudge, type JudgeDefinition } from './judge-definition.js';
import { type Call, limitedCall, withinDeadline } from './limits/limited-call.js';
import { prepared } from './limits/preparation.js';
import { abortable } from './limits/waiting.js';
import { imageCountOf } from './prompt-parts.js';
import { type AppProvider, routeTo } from './routes.js';
import { scrubWhole } from './secrets.js';
import { chosenTuning, tuned } from './tuning.js';

/** A model that is ready to ask, with queueing, deadline and retries in place. It throws only `JudgeError`. */
export interface JudgeModel {
  /** The judge's name or model id, as the user wrote it. */
  id: string;
  /** Absent when the backend has nothing to tell. Needs no key, loads no SDK, and fails fast. */
  describe?(signal?: AbortSignal): Promise<ModelFacts>;
  /** `ms` is the time in flight, without the wait in our own queue. */
  ask(prompt: Prompt, signal?: AbortSignal): Promise<ProviderReply & { ms: number }>;
}

/** A judge's model, with what decides its answers and where they come from. */
export interface OpenedModel extends JudgeModel {
  definition: JudgeDefinition;
  route: Route & { id: string };
  tuning?: Tuning;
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

/** Opens a judge's name or a model id without touching its server or needing its key, so that a replay works with neither. */
export async function openModel(project: Project, judge: string, given?: AppProvider): Promise<OpenedModel> {
  const { settings } = project;
  const definition = defineJudge(await project.policy(), judge);
  const route = await routeTo(project, definition, given);
  const tuning = chosenTuning(definition);
  const { id, name, describes, backend } = route;
  if (name.trim() === '')
    throw new JudgeError('NO_MODEL', `"${judge}" names no model. Add one after the prefix.`);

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
      if (signal?.aborted) throw cancelledCall(id);
      throw explainFailure(thrown, call);
    }
  };
  return {
    id: judge,
    definition,
    route,
    tuning,
    ...(describes && { describe: (signal) => guarded(signal, (call) => factsOf(call, name)) }),
    async ask(prompt, signal) {
      if (signal) setMaxListeners(0, signal);
      await abortable(route.assertMeant?.() ?? Promise.resolve(), signal).catch((error: unknown) => {
        throw signal?.aborted ? cancelledCall(id) : error;
      });
      return guarded(signal, (call) => replyTo(call, name, tuned(prompt, tuning)));
    },
  };
}

function cancelledCall(id: string): JudgeError {
  return new JudgeError('CANCELLED', `The call to ${id} was cancelled.`);
}

async function factsOf(call: Call, model: string): Promise<ModelFacts> {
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
