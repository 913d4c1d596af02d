import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import { anthropicBackend } from './anthropic.js';
import type { Backend } from './backend.js';
import { variablesOf } from './catalog.js';
import { ollamaBackend } from './ollama/ollama-backend.js';
import { openAiBackend } from './openai/openai-backend.js';

/** The way to a model. The backend is resolved on first use, so a missing key or address spares replays. */
export interface Route {
  /** The model id without its prefix. */
  name: string;
  describes?: boolean;
  backend: () => Backend;
}

/** Routes a model id by its prefix. An id with no known prefix belongs, whole, to the gateway. */
export async function builtInRoute(project: Project, id: string): Promise<Route> {
  const { settings } = project;
  const [, prefix, name = ''] = /^([^/]*)\/(.*)$/s.exec(id) ?? [];
  switch (prefix) {
    case 'anthropic':
      return { name, backend: () => anthropicBackend(settings, name) };
    case 'openai':
    case 'openrouter':
    case 'groq':
    case 'nvidia':
      return { name, backend: () => openAiBackend(settings, prefix, name) };
    case 'local':
      return { name, describes: true, backend: () => ollamaBackend(settings, name) };
    case 'embedded': {
      const backend = await embeddedBackend(project);
      return { name, describes: true, backend: () => backend };
    }
    case 'vscode':
      return { name, backend: () => refuseOutsideEditor(id) };
    default:
      return {
        name: id,
        describes: settings(variablesOf('gateway').urlVariable) !== undefined,
        backend: () => openAiBackend(settings, 'gateway', id),
      };
  }
}

const embeddedBackends = new WeakMap<Project, Backend>();

/** A project keeps its provider, so that each model is prepared once. */
async function embeddedBackend(project: Project): Promise<Backend> {
  const { createEmbeddedProvider } = await import('./embedded/embedded-provider.js');
  let backend = embeddedBackends.get(project);
  if (!backend) {
    const provider = createEmbeddedProvider(project);
    backend = { provider, label: 'The embedded runtime', queue: 'embedded', swapsModels: true };
    embeddedBackends.set(project, backend);
  }
  return backend;
}

function refuseOutsideEditor(id: string): never {
  throw new JudgeError(
    'NO_MODEL',
    `${id} is one of the editor's language models, which only the Judge Lens extension can call. Set JUDGE_MODEL to another judge for tests and the command line.`,
  );
}
