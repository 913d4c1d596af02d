import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, findNodeAtLocation, modify } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { parseJsonText } from '../../project/json-text.js';
import { configFiles } from '../../project/policy.js';
import { projectPath } from '../../project/project.js';
import { readTextFile } from '../../project/text-file.js';
import { recommendedModels } from '../../providers/catalog.js';
import { defaultDatasetFile } from '../../records/dataset.js';
import { exampleSpec, testTimeoutMs } from './example-spec.js';
import { starterDataset } from './starter-dataset.js';
import { type Runner, type Survey, surveyProject } from './survey.js';
import { nightlyWorkflow, packageCommands } from './workflow.js';

/** What setting up did, and what is left for the user. */
export interface SetupReport {
  root: string;
  runner?: Runner;
  /** `file` is relative to the root. A file that is `edited` only gained a key. */
  changes: { action: 'created' | 'edited' | 'kept'; file: string; what: string }[];
  nextSteps: string[];
}

type Change = SetupReport['changes'][number];

const configText = `import type { JudgeConfig } from 'judge-lens';

// The judge itself is named by JUDGE_MODEL, in .env or in the environment.
const config: JudgeConfig = {
  // The model for each \`tier\` that an assertion asks for:
  // tierModels: { simple: '${recommendedModels[1].id}', complex: '${recommendedModels[2].id}' },
  // How a model is graded. \`judge-lens calibrate\` suggests the line for a small one:
  // judges: { 'local/my-model': { grading: 'direct', cut: 0.6 } },
};

export default config;
`;

/** Adds what a project needs to start judging. It overwrites nothing, so a second run changes nothing. */
export function setUpProject(folder: string, options: { runner?: Runner } = {}): SetupReport {
  const survey = surveyProject(folder);
  const { root } = survey;
  const runner = options.runner ?? survey.runner;
  const config = configFiles.find((file) => existsSync(join(root, file))) ?? 'config/aiJudge.config.ts';
  const timeout = timeoutOf(survey, runner);
  const changes = [
    addKey(root, ['scripts', 'judge:calibrate'], 'judge-lens calibrate'),
    ...(runner ? [create(root, exampleSpec(survey, runner), `an example test for ${runner}`)] : []),
    create(
      root,
      { path: join(root, defaultDatasetFile), text: starterDataset() },
      'a starter dataset, model-labelled',
    ),
    create(root, { path: join(root, config), text: configText }, 'the config file'),
    create(root, nightlyWorkflow(survey), 'nightly calibration'),
    ...(timeout.change ? [timeout.change] : []),
  ];
  const { packageManager } = survey;
  const nextSteps = [
    !survey.uses('judge-lens') && `Install the package: ${packageCommands[packageManager].add} judge-lens`,
    !runner &&
      'No test runner was found. Install Playwright, Vitest or Jest, and set up again for an example test.',
    timeout.advice,
    [
      'Name a judge in .env, and keep that file out of Git. Use a hosted model such as anthropic/<model> with its key, or one of:',
      ...recommendedModels.map(({ id, needs }) => `    JUDGE_MODEL=${id} (needs ${needs})`),
    ].join('\n'),
    `Run your tests, and then measure the judge: ${packageManager} run judge:calibrate`,
  ].filter((step) => typeof step === 'string');
  return { root, runner, changes, nextSteps };
}

/** Playwright's matchers extend their own test's time. A config that is code is the user's to edit. */
function timeoutOf(survey: Survey, runner: Runner | undefined): { change?: Change; advice?: string } {
  if (runner !== 'vitest' && runner !== 'jest') return {};
  const { root } = survey;
  const config = survey.configOf(runner) ?? (runner === 'vitest' ? survey.configOf('vite') : undefined);
  if (config) {
    if (readTextFile(config, 'INVALID_CONFIG').includes('testTimeout')) return {};
    const setting =
      runner === 'vitest' ? `test: { testTimeout: ${testTimeoutMs} }` : `testTimeout: ${testTimeoutMs}`;
    return {
      advice: `Add ${setting} to ${projectPath(root, config)}. The example sets its own, but a judge can take longer than the default 5 seconds.`,
    };
  }
  if (runner === 'jest') return { change: addKey(root, ['jest', 'testTimeout'], testTimeoutMs) };
  const text = `import { defineConfig } from 'vitest/config';\n\nexport default defineConfig({ test: { testTimeout: ${testTimeoutMs} } });\n`;
  return {
    change: create(
      root,
      { path: join(root, 'vitest.config.mjs'), text },
      'a test timeout long enough for a judge',
    ),
  };
}

function create(root: string, { path, text }: { path: string; text: string }, what: string): Change {
  const file = projectPath(root, path);
  if (lstatSync(path, { throwIfNoEntry: false })) return { action: 'kept', file, what: 'already there' };
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  return { action: 'created', file, what };
}

function addKey(root: string, keys: [string, string], value: string | number): Change {
  const file = 'package.json';
  const path = join(root, file);
  // Read without dropping a byte-order mark, so that it is written back.
  const [, mark = '', text = ''] = /^(\ufeff?)(.*)$/s.exec(readFileSync(path, 'utf8')) ?? [];
  const tree = parseJsonText(text, path, 'INVALID_CONFIG');
  const parent = findNodeAtLocation(tree, [keys[0]]);
  if (findNodeAtLocation(tree, keys) || (parent && parent.type !== 'object')) {
    return { action: 'kept', file, what: `${keys.join('.')} is left as it is` };
  }
  const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  writeFileAtomic.sync(path, mark + applyEdits(text, modify(text, keys, value, { formattingOptions })));
  return { action: 'edited', file, what: `added ${keys.join('.')}` };
}
