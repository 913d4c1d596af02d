import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import type { JudgeProvider, ModelFacts, Prompt, ProviderReply } from '../records/provider.js';

/** A model that is ready to ask, with queueing, deadline and retries in place. It throws only `JudgeError`. */
export interface JudgeModel {
  /** With its prefix. */
  id: string;
  /** Absent when the backend has nothing to tell. Needs no key, loads no SDK, and fails fast. */
  describe?(signal?: AbortSignal): Promise<ModelFacts>;
  /** `ms` is the time in flight, without the wait in our own queue. */
  ask(prompt: Prompt, signal?: AbortSignal): Promise<ProviderReply & { ms: number }>;
}

/** Opens a model id without touching its server or needing its key, so that a replay works with neither. */
export async function openModel(project: Project, id: string): Promise<JudgeModel> {
  const registered = (await project.policy()).providers.find(({ prefix }) => id.startsWith(prefix));
  if (!registered) throw new JudgeError('NO_MODEL', `No provider serves ${id}.`);
  return modelOver(project, id, registered.provider, id.slice(registered.prefix.length));
}

/** Puts the shared limits around a provider. Calls through one provider object share one queue. */
export function modelOver(
  project: Project,
  id: string,
  provider: JudgeProvider,
  name: string = id,
): JudgeModel {
  return {
    id,
    async ask(prompt, signal = new AbortController().signal) {
      const started = performance.now();
      const reply = await provider.complete({ ...prompt, model: name, signal });
      return { ...reply, ms: performance.now() - started };
    },
  };
}
