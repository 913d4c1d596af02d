import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import type { Project } from '../../project/project.js';
import { JudgeError } from '../../records/errors.js';
import { type Family, familyNamed } from './convert/families.js';

/** A GGUF `file` on the hub or a repository to convert, and the `path` where its GGUF is kept. */
export type HubSource = { kind: 'hub'; path: string; repository: string } & (
  { file: string; family?: undefined } | { file?: undefined; family: Family }
);

export type ModelSource = HubSource | { kind: 'disk'; path: string };

/** No segment starts with a dot, so an id cannot climb out of the models folder. */
const hubId = /^(\w[\w.-]*\/\w[\w.-]*)(?:\/((?:\w[\w.+-]*\/)*\w[\w.+-]*))?$/;

/** The per-user folder of downloaded models. */
export function modelsFolder({ root, settings }: Project): string {
  return resolve(
    root,
    settings('JUDGE_MODELS_DIR')?.value ?? join(envPaths('judge-lens', { suffix: '' }).cache, 'models'),
  );
}

/** What the part of an id after `embedded/` names. It touches no server. */
export function sourceOf(project: Project, model: string): ModelSource {
  const [, repository, file] = hubId.exec(model) ?? [];
  if (/-\d{5}-of-\d{5}\.gguf$/i.test(model) && file && !existsSync(resolve(project.root, model))) {
    throw new JudgeError(
      'INVALID_CONFIG',
      `embedded/${model} is one part of a split model. Name a single-file GGUF, or download all the parts and name the first by its path.`,
    );
  }
  if (/\.gguf$/i.test(model)) {
    const path = resolve(project.root, model);
    return repository && file && !existsSync(path)
      ? { kind: 'hub', repository, file, path: join(modelsFolder(project), repository, file) }
      : { kind: 'disk', path };
  }
  const family = repository && !file && familyNamed(repository);
  if (family) {
    const path = join(modelsFolder(project), repository, `converted-${family.quantization.name}.gguf`);
    return { kind: 'hub', repository, family, path };
  }
  throw new JudgeError(
    'INVALID_CONFIG',
    `embedded/${model} is not a GGUF file, and only SmolLM2 and SmolLM3 repositories are converted from safetensors. Name a GGUF: embedded/<owner>/<repository>/<file>.gguf on the hub, or embedded/./<path>.gguf on disk.`,
  );
}
