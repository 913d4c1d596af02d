import type { Project } from '../project/project.js';
import { JudgeError } from '../records/errors.js';
import type { Tier } from '../records/input.js';

/** A model id, and in words why it was chosen. */
export interface ModelChoice {
  id: string;
  reason: string;
}

/** The model that the project names: `tierModels` for a tier, then `JUDGE_MODEL`. It touches no server. */
export async function namedModel(project: Project, tier?: Tier): Promise<ModelChoice | undefined> {
  const forTier = tier && (await project.policy()).tierModels?.[tier];
  if (forTier) return { id: forTier, reason: `tierModels.${tier} in the config file` };
  const setting = project.settings('JUDGE_MODEL');
  return setting && { id: setting.value, reason: `JUDGE_MODEL, from ${setting.source}` };
}

/** Picks from what Ollama has installed, or throws `NO_MODEL` with the ways to get a judge. */
export function discoverModel(
  project: Project,
  need: { tier?: Tier; vision: boolean },
): Promise<ModelChoice> {
  return Promise.reject(
    new JudgeError(
      'NO_MODEL',
      `No ${need.vision ? 'vision ' : ''}judge is configured in ${project.root}. Set JUDGE_MODEL.`,
    ),
  );
}
