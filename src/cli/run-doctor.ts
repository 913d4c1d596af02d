import { judge } from '../engine/judge.js';
import { type Project, projectAt } from '../project/project.js';
import { cacheModeOf } from '../project/run-settings.js';
import type { Settings } from '../project/settings.js';
import { providerVariables } from '../providers/catalog.js';
import { type OpenedModel, openModel } from '../providers/judge-model.js';
import { ollamaHostVariables } from '../providers/ollama/ollama-host.js';
import { discoverModel, type ModelChoice, namedModel } from '../providers/routing.js';
import { toErrorRecord } from '../records/errors.js';
import type { Tier } from '../records/input.js';
import { print } from './terminal.js';

export interface DoctorOptions {
  model?: string;
  tier?: Tier;
}

const plainVariables = [
  'JUDGE_MODEL',
  'JUDGE_CACHE',
  'JUDGE_TIMEOUT_MS',
  'JUDGE_CONCURRENCY',
  'JUDGE_MODELS_DIR',
  'TEST_ENV',
  'OPENAI_ORG_ID',
  'OPENAI_PROJECT_ID',
];
const addressVariables = [
  ...ollamaHostVariables,
  ...providerVariables.map(({ urlVariable }) => urlVariable),
  'HF_ENDPOINT',
];
const keyVariables = [...providerVariables.map(({ keyVariable }) => keyVariable), 'HF_TOKEN'];

/** A list of one requirement costs exactly one call, and any fit judge passes this. */
const trial = {
  userMessage: 'When does the museum open?',
  botResponse: 'The museum opens at 10 in the morning.',
  rubric: ['Says when the museum opens.'],
};

/** Prints the diagnosis, and returns the exit code: 0 when the call worked, and 2 when it did not. */
export async function runDoctor(options: DoctorOptions): Promise<number> {
  const project = projectAt();
  print(`Project: ${project.root}`, ...settingLines(project.settings));
  try {
    const { file, providers } = await project.policy();
    const custom = providers.map(({ prefix }) => prefix).join(', ');
    print(`Config: ${file ?? 'none'}${custom && `, which registers ${custom}`}`);
    const replaysOnly = cacheModeOf(project.settings) === 'only';
    const { id, reason } = await choose(project, options);
    print(`Judge: ${id}`, `Why: ${reason}`, ...definitionLines(await openModel(project, id)));

    const { pass, votes, cost } = await judge({ ...trial, model: id }, { project, cache: 'off' });
    const tokens = cost.inputTokens === undefined ? '' : `, ${cost.inputTokens} tokens in`;
    print(`Call: works (${votes[0]?.grading} grading, ${(cost.ms / 1000).toFixed(1)} s${tokens})`);
    print(
      pass
        ? 'Note: this shows that it answers, not that it judges well. "judge-lens calibrate" measures that.'
        : 'Warning: it failed a reply that is plainly right. Run "judge-lens calibrate" before trusting it.',
    );
    if (replaysOnly) print('Note: with JUDGE_CACHE=only, tests replay and make no call.');
    return 0;
  } catch (error) {
    const { code, message } = toErrorRecord(error);
    print(`Problem (${code}): ${message}`);
    return 2;
  }
}

async function choose(project: Project, { model, tier }: DoctorOptions): Promise<ModelChoice> {
  if (model !== undefined) return { id: model, reason: '--model' };
  return (await namedModel(project, tier)) ?? discoverModel(project, { tier, vision: false });
}

function definitionLines({ definition, route }: OpenedModel): string[] {
  const { name, model, definedBy, ...settings } = definition;
  const asked = Object.entries(settings).map(([setting, value]) => `${setting} ${value}`);
  return [
    ...(definedBy === undefined ? [] : [`Model: ${route.id}`]),
    ...(asked.length > 0 ? [`Asked with: ${asked.join(', ')}`] : []),
  ];
}

function settingLines(settings: Settings): string[] {
  const linesOf = (names: string[], show: (value: string) => string): string[] =>
    names.flatMap((name) => {
      const setting = settings(name);
      return setting ? `  ${name} = ${show(setting.value)} (from ${setting.source})` : [];
    });
  const lines = [
    ...linesOf(plainVariables, (value) => value),
    // An address may carry a password or a token.
    ...linesOf(addressVariables, (value) =>
      value.replace(/^(\w+:\/\/)?.*@/s, '$1[hidden]@').replace(/\?.*/s, '?[hidden]'),
    ),
    ...linesOf(keyVariables, () => '[hidden]'),
  ];
  return lines.length > 0 ? ['Settings:', ...lines] : ['Settings: none set'];
}
