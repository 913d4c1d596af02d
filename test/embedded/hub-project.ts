import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { openProject } from '../../src/project/project.js';
import { fetchModel } from '../../src/providers/embedded/fetch-model.js';
import { type HubSource, sourceOf } from '../../src/providers/embedded/model-source.js';
import { createProject } from '../support/temp-project.js';
import { startHub } from './loopback-hub.js';

/** A project with a models folder of its own, and a loopback hub that holds `files`, for the length of one test. */
export async function hubProject(files: Parameters<typeof startHub>[0], dotenv = '') {
  const hub = await startHub(files);
  const folder = createProject({ '.env': `JUDGE_MODELS_DIR=models\n${dotenv}` });
  vi.stubEnv('HF_ENDPOINT', hub.url);
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => {
    stderr.mockRestore();
    vi.unstubAllEnvs();
    hub.close();
    folder.remove();
  });
  const project = openProject(folder.root);
  const models = join(folder.root, 'models');
  return {
    ...folder,
    hub,
    project,
    progress: () => stderr.mock.calls.map(([text]) => text).join(''),
    stored: () =>
      existsSync(models)
        ? readdirSync(models, { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map(({ name }) => name)
        : [],
    async fetch(model: string, signal = new AbortController().signal) {
      const source = sourceOf(project, model) as HubSource;
      await fetchModel(project.settings, source, signal);
      return source.path;
    },
  };
}
