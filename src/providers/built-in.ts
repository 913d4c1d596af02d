import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import { anthropicBackend } from './anthropic.js';
import type { Backend, Route } from './backend.js';
import { hostedProviders } from './catalog.js';
import { destination, hostedAddress, isOllamaCloudName, serverAt } from './destination.js';
import { addressOf } from './keys.js';
import type { ModelId } from './model-id.js';
import { ollamaBackend } from './ollama/ollama-backend.js';
import { ollamaHostOf } from './ollama/ollama-host.js';
import { openAiBackend } from './openai/openai-backend.js';
import { isLoopback } from './transport/proxy.js';

export const ollamaCloud = destination('ollama cloud', { local: false });
export const editorService = destination('vscode', { local: false });

/** The way to a model that one of our own backends serves. */
export async function builtInRoute(
  project: Project,
  servedBy: Extract<ModelId['servedBy'], string>,
  name: string,
): Promise<Route> {
  const { settings } = project;
  switch (servedBy) {
    case 'local': {
      const host = ollamaHostOf(settings);
      const isCloud = isOllamaCloudName(name);
      return {
        name,
        describes: 'live',
        destination: isCloud ? ollamaCloud : serverAt(host),
        staysOnMachine: !isCloud && isLoopback(new URL(host)),
        backend: () => ollamaBackend(settings, name),
      };
    }
    case 'embedded': {
      const backend = await embeddedBackend(project);
      return {
        name,
        describes: 'live',
        destination: destination('embedded', { local: true }),
        staysOnMachine: true,
        backend: () => backend,
      };
    }
    case 'vscode':
      return { name, destination: editorService, backend: () => refuseOutsideEditor(`vscode/${name}`) };
    case 'gateway': {
      const address = addressOf(settings, 'gateway')?.value;
      const gateway = serverAt(address ?? 'no gateway');
      return {
        name,
        destination: gateway,
        // As the build and not in the key, so that CI can replay with no address. Any other address is a miss.
        build: address === undefined ? undefined : gateway.server,
        backend: () => openAiBackend(settings, 'gateway', name),
      };
    }
    default: {
      const address = hostedAddress(settings, servedBy);
      return {
        name,
        destination: serverAt(address),
        setUp: address === hostedProviders[servedBy].baseUrl ? undefined : address,
        backend: () =>
          servedBy === 'anthropic'
            ? anthropicBackend(settings, name)
            : openAiBackend(settings, servedBy, name),
      };
    }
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
