import { fetchModel } from '../../src/providers/embedded/fetch-model.js';
import { type HubSource, sourceOf } from '../../src/providers/embedded/model-source.js';
import { openProject } from '../../src/project/project.js';
import { repository } from './temp-project.js';

/** Tests assert this model's protocol and never its opinions. */
export const smallestModel = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/**
 * The path of the smallest model's GGUF, downloaded into the user's cache if it is missing.
 * This is the one place where tests reach the real hub: it ignores the dead end in HF_ENDPOINT.
 */
export async function smallestModelGguf() {
  const source = sourceOf(openProject(repository), smallestModel) as HubSource;
  await fetchModel(() => undefined, source, new AbortController().signal);
  return source.path;
}
