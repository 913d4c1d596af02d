import { join } from 'node:path';
import type { Project } from '../project/project.js';
import { settingsFiles } from '../project/settings.js';
import { JudgeError } from '../records/errors.js';
import type { Tier } from '../records/input.js';
import { defaultJudgeModelHints, recommendedModels } from './catalog.js';
import { explainFailure } from './failure-message.js';
import { installedChatModels } from './ollama/ollama-api.js';
import { ollamaBackend } from './ollama/ollama-backend.js';
import { ollamaHostOf } from './ollama/ollama-host.js';

/** A smaller model judges only when somebody names it. */
const fewestParametersUnasked = 3e9;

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

/** A chat model that Ollama has installed. */
export interface InstalledModel {
  /** With its prefix. */
  id: string;
  parameters?: number;
  vision: boolean;
}

/** Ollama's chat models, smallest first, without embedding and cloud models. It throws when Ollama is down. */
export async function listOllamaModels({ settings }: Project): Promise<InstalledModel[]> {
  try {
    return (await installedChatModels(ollamaHostOf(settings), settings))
      .map(({ name, parameters, vision = false }) => ({ id: `local/${name}`, parameters, vision }))
      .sort((a, b) => (a.parameters ?? 0) - (b.parameters ?? 0) || a.id.localeCompare(b.id, 'en'));
  } catch (thrown) {
    throw explainFailure(thrown, {
      settings,
      id: 'its list of models',
      backend: ollamaBackend(settings, ''),
    });
  }
}

/** Picks from what Ollama has installed, or throws `NO_MODEL` with the ways to get a judge. */
export async function discoverModel(
  project: Project,
  need: { tier?: Tier; vision: boolean },
): Promise<ModelChoice> {
  const { judgeModelHints = defaultJudgeModelHints } = await project.policy();
  const ollama = `Ollama at ${ollamaHostOf(project.settings)}`;
  const installed = await listOllamaModels(project).catch(() => {
    throw noModel(`${ollama} does not answer`, need.vision, project);
  });
  const fit = installed.filter(
    ({ parameters = 0, vision }) => parameters >= fewestParametersUnasked && (vision || !need.vision),
  );
  const hinted = fit.filter(({ id }) =>
    judgeModelHints.some((hint) => id.slice('local/'.length).toLowerCase().includes(hint.toLowerCase())),
  );
  const pool = hinted.length > 0 ? hinted : fit;
  const { rank, index } = {
    simple: { rank: 'smallest', index: 0 },
    medium: { rank: 'middle one by size', index: Math.floor(pool.length / 2) },
    complex: { rank: 'largest', index: pool.length - 1 },
  }[need.tier ?? 'medium'];
  const kind = need.vision ? 'vision model' : 'chat model';
  const chosen = pool[index];
  if (!chosen) throw noModel(`${ollama} has no ${kind} of 3B parameters or more`, need.vision, project);
  const place = pool.length === 1 ? `only ${kind}` : `${rank} of the ${pool.length} ${kind}s`;
  const hint = hinted.length > 0 ? ' matching judgeModelHints' : '';
  return { id: chosen.id, reason: `no model is named, and it is Ollama's ${place} of 3B or more${hint}` };
}

function noModel(finding: string, vision: boolean, { root }: Project): JudgeError {
  const [embedded, local] = recommendedModels;
  const ways = [
    `run "ollama pull ${local.id.slice('local/'.length)}" with Ollama started`,
    ...(vision
      ? []
      : [`set JUDGE_MODEL=${embedded.id} (no server or key; needs "npm install -D node-llama-cpp")`]),
    'or set JUDGE_MODEL to a hosted model, such as anthropic/<model> or openai/<model>, with its key',
  ];
  return new JudgeError(
    'NO_MODEL',
    `No judge is configured, and ${finding}. To get one: ${ways.join('; ')}. Settings are read from the environment and from ${join(root, settingsFiles.dotenv)}.`,
  );
}
