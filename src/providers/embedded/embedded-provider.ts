import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { up } from 'empathic/find';
import type { Project } from '../../project/project.js';
import { JudgeError } from '../../records/errors.js';
import type { JudgeProvider } from '../../records/provider.js';
import type { HostOptions } from './host/protocol.js';
import { buildOf, parametersIn, parametersNamed } from './model-file.js';
import { modelsFolder, sourceOf } from './model-source.js';

/** Runs GGUF models with the project's node-llama-cpp, in one process for each model that all workers share. */
export function createEmbeddedProvider(project: Project): JudgeProvider {
  const located = new Map<string, HostOptions>();

  async function locate(model: string, signal: AbortSignal): Promise<HostOptions> {
    const source = sourceOf(project, model);
    const runtimeManifest = findRuntime(project.root);
    if (source.kind === 'hub') {
      const { fetchModel } = await import('./fetch-model.js');
      await fetchModel(project.settings, source, signal);
    }
    const options = {
      modelPath: source.path,
      build: await buildOf(source.path),
      runtimeManifest,
      prefixFolder: join(modelsFolder(project), '.prefixes'),
    };
    located.set(model, options);
    return options;
  }

  return {
    concurrency: 1,

    async describe(model) {
      const source = sourceOf(project, model);
      if (source.kind === 'disk') {
        const build = await buildOf(source.path);
        const parameters = await parametersIn(source.path, join(modelsFolder(project), '.sizes', build));
        return { build, parameters, vision: false };
      }
      // Going by the name alone, a replay with no download grades the same way as the run that it replays.
      const { repository, file = '' } = source;
      return {
        parameters: parametersNamed(file) ?? parametersNamed(repository.replace(/.*\//, '')),
        vision: false,
      };
    },

    async prepare(model, signal) {
      const options = await locate(model, signal);
      const { loadInHost } = await import('./host-client.js');
      await loadInHost(options, signal);
    },

    async complete({ model, signal, tuning, ...prompt }) {
      if ((tuning?.reasoningEffort ?? 'none') !== 'none') {
        throw new JudgeError(
          'INVALID_CONFIG',
          `embedded/${model} runs with thinking off, so it takes no reasoningEffort. Remove that from its judge.`,
        );
      }
      const options = located.get(model) ?? (await locate(model, signal));
      const { completeInHost } = await import('./host-client.js');
      return completeInHost(options, prompt, signal);
    },
  };
}

/** The runtime is looked for from the project, because the editor's copy of this code has no packages beside it. */
function findRuntime(root: string): string {
  const manifest = up('node_modules/node-llama-cpp/package.json', { cwd: root });
  if (manifest) return realpathSync(manifest);
  throw new JudgeError(
    'RUNTIME_MISSING',
    `embedded/ models need node-llama-cpp. In ${root}, run: npm install -D node-llama-cpp`,
  );
}
